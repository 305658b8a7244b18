// Hints change no texel, so only a transcoder shows them.

import { describe, expect, test } from 'vitest';
import { peers } from '../../../../bench/blocks/peers.ts';
import { psnr } from '../../../../bench/blocks/psnr.ts';
import { transcoded, TRANSCODES } from '../../../../bench/blocks/transcodes.ts';
import { EFFORTS } from '../../../../core/steps/blocks.ts';
import { CpuBackend } from '../../../../engine/backends/cpu/cpu-backend.ts';
import { blockPatternBytes } from '../../../../engine/verify/suite/block-patterns.ts';
import { photoLike } from '../../../../fixtures/content.ts';
import { execute, sourceOf, threads } from '../../../support/backends.ts';

const FORMAT = 'uastc-4x4-unorm';
const SIZE = { width: 96, height: 96 };
const cpu = new CpuBackend(threads);

const imageOf = (data) => ({ format: 'rgba8unorm', ...SIZE, data }) as const;
const pattern = (name, opaque) =>
  imageOf(blockPatternBytes('rgba8unorm', { ...SIZE, layers: 1 }, name, opaque));

async function encoded(input, effort) {
  const step = { kind: 'encode', inputs: [sourceOf(input)], format: FORMAT, ...SIZE, effort };
  return (await execute(cpu, [step], input)).results[0];
}

describe.for([
  ['a photo', imageOf(photoLike(SIZE.width, SIZE.height))],
  ['flat blocks', pattern('flat', false)],
  ['ramps', pattern('ramps', true)],
  ['blocks of all kinds, with alpha', pattern('mixed', false)],
] as const)('the transcodes of %s', ([, input]) => {
  test.for(EFFORTS)("are within 0.3 dB of those of Basis Universal's blocks at effort=%s", async (effort) => {
    const ours = await encoded(input, effort);
    const { blocks: theirs } = await peers(FORMAT, effort)[0].encode(input, FORMAT);
    for (const transcode of TRANSCODES) {
      const quality = async (blocks) => psnr(input, transcode.channels, await transcoded(blocks, transcode));
      expect(await quality(ours), transcode.name).toBeGreaterThan((await quality(theirs)) - 0.3);
    }
  });
});

test("blocks allow both of BC1's short cuts, one of them, or neither", async () => {
  const { data } = await encoded(pattern('mixed', true), 'normal');
  // Mode 0 has a prefix of 4 bits, and the two hints follow it.
  const hints = data.filter((byte, at) => at % 16 === 0 && byte % 16 === 1).map((byte) => (byte >> 4) % 4);
  expect([...hints]).toEqual(expect.arrayContaining([0, 2, 3]));
});
