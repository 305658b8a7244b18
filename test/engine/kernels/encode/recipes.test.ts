// An encoder whose blocks differ from these needs a new recipe id.

import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { EFFORTS } from '../../../../core/steps/blocks.ts';
import { noise, photoLike } from '../../../../fixtures/content.ts';
import { useEngine } from '../../../support/engine.ts';

const kiln = useEngine();

const SIDE = 64;

/** Smooth on the left and noisy on the right. The upper half is opaque. */
const grain = noise(SIDE, SIDE);
const texels = photoLike(SIDE, SIDE).map((code, at) => {
  const [x, y] = [(at >> 2) % SIDE, Math.floor(at / 4 / SIDE)];
  if (at % 4 === 3) return y < SIDE / 2 ? 255 : (grain[at] >> 2) + 3 * x;
  return code + (grain[at] >> (8 - (x >> 3))) - (x >> 1);
});

/** The start of the SHA-256 of the blocks, at each effort. */
const PINNED = [
  ['bc1/1', { format: 'bc1-rgb-unorm' }, ['583e5e2d275d', 'b424710f3522', '785f7ea10ca3']],
  ['bc1/1', { format: 'bc1-rgba-unorm', alphaCutoff: 0.5 }, ['86e9114588ec', '94766fc3555b', '0614d6cede75']],
  ['bc3/1', { format: 'bc3-rgba-unorm' }, ['e1e39f1a8b7f', '02e628e028b6', 'ff0a21a07e4f']],
  ['bc4/1', { format: 'bc4-r-unorm' }, ['b743eac4afd8', '464a69ff1d55', '227b7b556e51']],
  ['bc5/1', { format: 'bc5-rg-snorm' }, ['a8ffc7d529e3', '9dd672804e3b', '4c4c911c5746']],
  ['bc6h/1', { format: 'bc6h-rgb-ufloat' }, ['6f29bc984c05', '8ab79070f19f', '6c9527d33574']],
  ['bc6h/1', { format: 'bc6h-rgb-float' }, ['19cc30cbafe0', '7a978b7f7257', '27727103cb0b']],
  ['bc7/1', { format: 'bc7-rgba-unorm' }, ['23c0cb9684b6', '552989ec3a25', 'ac5966643aec']],
  ['bc7/1', { format: 'bc7-rgba-unorm', alphaCutoff: 0.5 }, ['10475bb56e24', '8035ba4f73d3', '20e69066b613']],
  ['etc2/1', { format: 'etc2-rgb8unorm' }, ['1c5e6263dc95', '2fbf1b44422b', '6f3fa337d5d3']],
  [
    'etc2/1',
    { format: 'etc2-rgba8unorm', alphaCutoff: 0.5 },
    ['ac87a36c5d29', '43643a178a82', '892b229419f4'],
  ],
  ['eac/1', { format: 'eac-rg11unorm' }, ['61ba497bcf52', '3b5edc3decf3', 'b843e889273b']],
  ['astc/1', { format: 'astc-4x4-unorm' }, ['d2478bb41675', 'e41a7eea350a', 'd31c9bc3b648']],
  [
    'astc/1',
    { format: 'astc-6x6-unorm', alphaCutoff: 0.5 },
    ['30399e1e77c3', 'd7bf79a4326e', '610db65ee5f3'],
  ],
  [
    'astc/1',
    { format: 'astc-12x10-unorm-srgb', role: 'color' },
    ['685241e58fa5', '9df35a9e949a', 'a8af29ee149e'],
  ],
  ['uastc/1', { encode: 'uastc' }, ['a6c843fdafa1', '3fbcf5ad9374', '5fd875f11027']],
  ['uastc/1', { encode: 'uastc', alphaCutoff: 0.5 }, ['e4b45dbd5de3', 'f065255d2a67', '9a81ffad8ef6']],
] as const;

test.each(PINNED)('%s keeps its blocks for %o', async (id, options, pinned) => {
  const raw = { rawFormat: 'rgba8unorm', rawWidth: SIDE, rawHeight: SIDE };
  const job = { op: 'mips', role: 'data', levels: 1, container: 'raw', backend: 'cpu', ...raw, ...options };
  const digests = [];
  for (const effort of EFFORTS) {
    const result = await kiln.run({ ...job, effort, verify: true }, [texels]);
    expect(result.report.recipe.split('+')).toContain(id);
    digests.push(createHash('sha256').update(result.bytes()).digest('hex').slice(0, 12));
  }
  expect(digests).toEqual(pinned);
});
