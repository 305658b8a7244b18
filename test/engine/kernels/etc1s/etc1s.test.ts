import { describe, expect, test } from 'vitest';
import { decodeEtc1s } from '../../../../codecs/basis/decode.ts';
import { EFFORTS } from '../../../../core/steps/blocks.ts';
import { compiledKernels, createMemory } from '../../../../engine/backends/cpu/wasm.ts';
import { instantiateEtc1s } from '../../../../engine/kernels/etc1s/kernels.ts';
import { encodeEtc1s } from '../../../../engine/kernels/etc1s/etc1s.ts';
import { blockPatternBytes } from '../../../../engine/verify/suite/block-patterns.ts';
import { imageFrom, texelsOf } from '../../../support/backends.ts';

const [simd, scalar] = (['simd', 'scalar'] as const).map((build) =>
  instantiateEtc1s(compiledKernels(build), createMemory()),
);

/** Encodes one image, which Basis Universal must decode to the texels that the encoder meant. */
async function encoded(image, settings = {}, kernels = simd) {
  const usual = { format: 'etc1s-rgba-unorm', effort: 'normal', quality: 50, keepsDecoded: true } as const;
  const [[result]] = encodeEtc1s([[image]], { ...usual, ...settings }, kernels);
  const [decoded] = await decodeEtc1s([result.coded]);
  expect(Buffer.compare(decoded.data, result.decoded.data)).toBe(0);
  return result;
}

function patterned(pattern, width, height, opaque = false) {
  const data = blockPatternBytes('rgba8unorm', { width, height, layers: 1 }, pattern, opaque);
  return { format: 'rgba8unorm', width, height, data };
}

const errorOf = ({ counts }) => counts.squaredErrors.reduce((a, b) => a + b);

describe.for(['flat', 'ramps', 'regions', 'noise', 'mixed'])('%s', (pattern) => {
  test.for([0, 50, 100])('decodes as it was meant at quality=%i', async (quality) => {
    for (const [width, height] of [
      [1, 1],
      [3, 41],
      [67, 45],
    ]) {
      const { coded } = await encoded(patterned(pattern, width, height, true), { quality });
      expect([coded.format, coded.colorBytes]).toEqual(['etc1s-rgb-unorm', coded.data.length]);
    }
    const { coded } = await encoded(patterned(pattern, 67, 45), { quality });
    expect(coded.format).toBe('etc1s-rgba-unorm');
  });
});

test('the build without SIMD gives the same bytes', async () => {
  const image = patterned('mixed', 67, 45);
  expect((await encoded(image, {}, scalar)).coded).toEqual((await encoded(image)).coded);
});

test('runs of any length are coded, and take almost nothing', async () => {
  // Between the white blocks lie runs of 1 to 90 black ones, and then one of thousands.
  const marks = new Set(Array.from({ length: 90 }, (_, run) => (run * (run + 3)) / 2));
  const codeAt = (x, y) => (marks.has(100 * (y >> 2) + (x >> 2)) ? 255 : 0);
  const image = imageFrom('rgba8unorm', 400, 400, (x, y) => [...Array(3).fill(codeAt(x, y)), 255]);
  const result = await encoded(image);
  expect(errorOf(result)).toBe(0);
  expect(result.coded.data.length).toBeLessThan(8 * marks.size);
});

test.for(EFFORTS)('wholly clear and wholly opaque blocks stay so at effort=%s', async (effort) => {
  const noise = texelsOf(patterned('noise', 48, 48));
  const alphaAt = (x, y) => [0, 255, noise[48 * y + x][3]][((x >> 2) + (y >> 2)) % 3];
  const image = imageFrom('rgba8unorm', 48, 48, (x, y) => [...noise[48 * y + x].slice(0, 3), alphaAt(x, y)]);
  const decoded = texelsOf((await encoded(image, { effort, quality: 0 })).decoded);
  const moved = decoded.filter(([, , , alpha], at) => {
    const [x, y] = [at % 48, Math.floor(at / 48)];
    return ((x >> 2) + (y >> 2)) % 3 < 2 && alpha !== alphaAt(x, y);
  });
  expect(moved).toEqual([]);
});

test('blocks that ETC1S can hold come back exactly', async () => {
  // Codes 8, 16 and 24 widen to these, and the modifiers are those of table 2.
  const image = imageFrom('rgba8unorm', 16, 16, (x, y) => [
    ...[66, 132, 198].map((code) => code + [-29, -9, 9, 29][(x + y * (1 + (x >> 2))) % 4]),
    255,
  ]);
  expect(errorOf(await encoded(image, { quality: 100 }))).toBe(0);
});
