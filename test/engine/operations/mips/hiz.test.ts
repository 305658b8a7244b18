import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { imageFrom, randomImage, texelsOf } from '../../../support/backends.ts';
import { BACKENDS, pngOf, rawOf, useEngine } from '../../../support/engine.ts';

const kiln = useEngine();
const depths = (width, values) =>
  imageFrom('r32float', width, values.length / width, (x, y) => [values[y * width + x]]);

function hiz(job, image) {
  const [raw, bytes] = rawOf(image);
  return kiln.texture({ op: 'hiz', ...raw, ...job }, bytes);
}

/** The definition: the source texels whose area meets that of texel `x` of `to`, compared as fractions. */
function touched(x, to, from) {
  return [...Array(from).keys()].filter(
    (index) => index * to < (x + 1) * from && (index + 1) * to > x * from,
  );
}

describe.each(BACKENDS)('on %s', (backend) => {
  test('the last texel of an odd size counts', async () => {
    const { format, texels } = await hiz(
      { backend, reduction: 'min' },
      depths(3, [1, 1, 1, 1, 1, 1, 1, 1, 0]),
    );
    expect([format, texels(1)]).toEqual(['r32float', [[0]]]);
  });

  test('depth names the reduction, and minmax keeps both', async () => {
    const image = depths(2, [0.25, 0.75]);
    expect((await hiz({ backend, depth: 'standard' }, image)).texels(1)).toEqual([[0.75]]);
    expect((await hiz({ backend, depth: 'reversed' }, image)).texels(1)).toEqual([[0.25]]);
    const both = await hiz({ backend, reduction: 'minmax' }, image);
    expect([both.format, both.texels(0)[0], both.texels(1)]).toEqual([
      'rg32float',
      [0.25, 0.25],
      [[0.25, 0.75]],
    ]);
  });

  test('Inf is kept, NaN hides nothing, and narrowing rounds outward', async () => {
    const { texels, warnings } = await hiz(
      { backend, reduction: 'minmax', format: 'rg16float' },
      depths(5, [Infinity, NaN, 0.1, 1e5, 1e-10]),
    );
    expect(texels(0)).toEqual([
      [Infinity, Infinity],
      [-Infinity, Infinity],
      [0.0999755859375, 0.10003662109375],
      [65504, Infinity],
      [0, 2 ** -24],
    ]);
    expect(warnings).toContain('non-finite');
  });

  test('every texel bounds every source texel that its area touches', async () => {
    const side = fc.integer({ min: 1, max: 70 });
    const size = fc.oneof(
      fc.constantFrom('same', 'half', 'pow2', 'pow2-nearest', '1x1'),
      fc.tuple(side, side).map((sides) => sides.join('x')),
    );
    const formats = fc.constantFrom(
      ['rg32float', 1],
      ['rg16float', 1],
      ['rg16unorm', 65535],
      ['rg8unorm', 255],
    );
    const property = fc.asyncProperty(
      side,
      side,
      size,
      formats,
      fc.nat(),
      async (width, height, size, [format, one], seed) => {
        const values = texelsOf(randomImage('r32uint', width, height, seed)).map(([code]) =>
          Math.fround(code / 2 ** 32),
        );
        const [raw, bytes] = rawOf(depths(width, values));
        const result = await kiln.run(
          { op: 'hiz', backend, reduction: 'minmax', size, format, container: 'raw', ...raw },
          [bytes],
        );
        for (const level of result.report.levels) {
          const data = result.bytes().subarray(level.offset, level.offset + level.byteLength);
          const loose = texelsOf({ ...level, format, data }).filter(([low, high], index) => {
            const columns = touched(index % level.width, level.width, width);
            const under = touched(Math.floor(index / level.width), level.height, height).flatMap((y) =>
              columns.map((x) => values[y * width + x] * one),
            );
            return low > Math.min(...under) || high < Math.max(...under);
          });
          expect(loose).toEqual([]);
        }
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 25 });
  });

  test('mips folds each channel', async () => {
    const input = pngOf(3, [
      [10, 20, 30, 40],
      [50, 5, 60, 0],
      [9, 9, 99, 200],
    ]);
    const last = async (reduction) =>
      (await kiln.texture({ op: 'mips', backend, reduction }, input)).texels(1)[0];
    expect([await last('min'), await last('max'), await last('minmax')]).toEqual([
      [9, 5, 30, 0],
      [50, 20, 99, 200],
      [9, 20, 30, 200],
    ]);
  });
});

test('a 16-bit depth dump with padded rows is read', async () => {
  const bytes = new Uint8Array(Uint16Array.of(1, 2, 3, 0xffff, 4, 5, 6, 0xffff).buffer);
  const job = {
    op: 'hiz',
    depth: 'standard',
    format: 'r16unorm',
    rawFormat: 'D16_UNORM',
    rawWidth: 3,
    rawHeight: 2,
    rawRowPitch: 8,
  };
  expect((await kiln.texture(job, bytes)).texels(1)).toEqual([[6]]);
});

test.each([
  [{}, 'a wrong guess would cull'],
  [{ depth: 'standard', reduction: 'min' }, 'means reduction=max'],
  [{ reduction: 'max', oddSizes: 'spd' }, 'drops the last row'],
  [{ reduction: 'max', format: 'rgb9e5ufloat' }, 'would not be conservative'],
  [{ reduction: 'minmax', format: 'r32float' }, 'needs two channels'],
  [{ reduction: 'max', format: 'r16unorm' }, 'could not bound them'],
  [{ reduction: 'max', size: '0x4' }, 'size cannot be'],
  [{ op: 'mips', reduction: 'max', oddSizes: 'spd' }, 'drops the last row'],
  [{ reduction: 'max', rawHeight: undefined }, 'needs all of rawFormat'],
])('%o is refused', async (job, message) => {
  await expect(hiz(job, depths(2, [0.5, 2]))).rejects.toThrow(message);
});
