import { describe, expect, test } from 'vitest';
import { column, expectMargin, expectTexels, grid, halve, row, texelsOf, times } from './small-steps.ts';

describe('footprints', () => {
  test.each([
    ['area', '2 2 1 0 0 and 0 0 1 2 2, over 5', [20, 104]],
    ['bilinear', '1 3 0 0 0 and 0 0 0 3 1, over 4', [17.5, 100]],
    ['spd', '1 1 0 0 0 and 0 0 1 1 0, over 2', [15, 60]],
  ])('%s weighs five texels by %s', (filter, _, means) => {
    for (const line of [row, column])
      expectTexels(halve(line('r32float', 10, 20, 40, 80, 160), { filter }), ...means);
  });

  test('the weights of the two axes multiply: 100 counts ⅕ × ⅓ in both texels, and 15 counts ⅖ × ⅓', () => {
    const input = grid('r32float', [0, 0, 100, 0, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 15]);
    expectTexels(halve(input), 20 / 3, 26 / 3);
  });

  test.each(['bilinear', 'triangle'])(
    '%s doubles a size with samples a quarter of the way along',
    (filter) => {
      expectTexels(halve(row('r8unorm', 0, 8), { filter, width: 4 }), 0, 2, 6, 8);
    },
  );

  // In a halving, the taps on one side lie 2¾, 2¼, 1¾, 1¼, ¾ and ¼ output texels from the centre. The curve
  // there is summed from the outside in, scaled so that the sum ends at 2¹³, and rounded.
  test.each([
    // The curve is ¼ and ¾.
    ['triangle', [0, 0, 0, 0, 2048, 6144]],
    // −17, −27, 295 and 901 over 1152: the sums are −120.9, −312.9 and 1784.9.
    ['mitchell', [0, 0, -121, -192, 2098, 6407]],
    // 0.007356, 0.030021, −0.067791, −0.132871, 0.270190, 0.890067: 60.4, 307.1, −249.9, −1341.7, 878.4.
    ['lanczos3', [60, 247, -557, -1092, 2220, 7314]],
    // 0.012662, 0.032590, −0.068099, −0.131884, 0.269016, 0.889568: 103.3, 369.3, −186.4, −1262.7, 932.6.
    ['kaiser', [103, 266, -555, -1077, 2196, 7259]],
  ])('%s has the weights %j', (filter, weights) => {
    const impulse = (at) => row('r16sint', ...times(14, (x) => (x === at ? 2 ** 14 : 0)));
    const taps = times(12, (tap) => texelsOf(halve(impulse(1 + tap), { filter }))[3]);
    expect(taps).toEqual([...weights, ...weights.toReversed()]);
  });

  // Mitchell's taps are texels −3 to 4, then −1 to 6. These are the weights that fall on texel 0 of four.
  test.each([
    ['clamp', [-121 - 192 + 2098 + 6407, -121 - 192]],
    ['repeat', [6407 - 121, -192 + 2098]],
    ['mirror', [2098 + 6407, -121 - 192]],
  ])('%s wraps on the axis that asks for it', (wrap, sums) => {
    const impulse = ['r16sint', 2 ** 14, 0, 0, 0];
    expectTexels(halve(row(...impulse), { filter: 'mitchell', wrap: [wrap, 'clamp'] }), ...sums);
    expectTexels(halve(column(...impulse), { filter: 'mitchell', wrap: ['clamp', wrap] }), ...sums);
  });
});

describe('means', () => {
  test.each([
    ['r8unorm', [0, 1, 1, 2], [0, 2]],
    ['r16unorm', [0x8000, 0x8002], [0x8001]],
    ['r8sint', [-1, -2, -2, -3, 5, -9], [-2, -2, -2]],
    ['r8uint', [0, 1, 1], [1]],
    ['r32uint', [2 ** 32 - 1, 2 ** 32 - 2], [2 ** 32 - 2]],
    ['r16float', [2048, 2050, NaN, 1, Infinity, 1], [2048, NaN, Infinity]],
  ])('%s rounds the means of %o, with ties to even', (format, texels, means) => {
    expectTexels(halve(row(format, ...texels)), ...means);
  });

  test('black and white make 128 as data, and 188 as colour', () => {
    expectTexels(halve(row('rgba8unorm', [0, 0, 0, 0], [255, 255, 255, 255])), [128, 128, 128, 128]);
    expectTexels(halve(row('rgba8unorm-srgb', [0, 0, 0, 0], [255, 255, 255, 255])), [188, 188, 188, 128]);
  });

  test('floats ring below 0 only where a tap is below 0', () => {
    expectTexels(halve(row('r32float', 2 ** 14, 0, 0, 0), { filter: 'mitchell' }), 8192, 0);
    expectTexels(halve(row('r32float', 2 ** 14 - 1, -1, -1, -1), { filter: 'mitchell' }), 8191, -314);
  });

  test('a float mean of two taps may be (2 + 6) × 2 u off, and a fold may not be off at all', () => {
    expectMargin(halve(row('r32float', 1, 1)), 16);
    expectMargin(halve(row('r32float', 1, 1), { reduction: 'max' }), 0);
  });
});

describe('alpha weighting', () => {
  test.each([
    ['leaves no dark fringe', 'rgba8unorm-srgb', [255, 255, 0, 255], [0, 0, 0, 0], [255, 255, 0, 128]],
    ['mixes 192 : 64 as ¾ and ¼', 'rgba8unorm', [200, 0, 0, 192], [0, 0, 200, 64], [150, 0, 50, 128]],
    ['keeps hidden colour', 'rgba8unorm', [200, 100, 50, 0], [100, 100, 0, 0], [150, 100, 25, 0]],
    ['counts an alpha over 1 as 1', 'rgba32float', [5, 0, 0, 3], [0, 0, 5, 0.25], [4, 0, 1, 1.625]],
    ['counts an alpha of 2⁻³³ as 0', 'rgba32float', [2, 0, 0, 2 ** -33], [0, 0, 2, 0], [1, 0, 1, 2 ** -34]],
  ])('%s', (_, format, left, right, mean) => {
    expectTexels(halve(row(format, left, right), { alphaWeighted: true }), mean);
  });

  test('holds colour to the range of those that show', () => {
    // The ends weigh 8192 and −313, which would give 96 and 204. Alpha is 255 × 7879 / 2¹⁴ = 122.6.
    const input = row('rgba8unorm', [100, 0, 0, 255], [0, 9, 9, 0], [255, 9, 9, 0], [200, 0, 0, 255]);
    expectTexels(
      halve(input, { filter: 'mitchell', alphaWeighted: true }),
      [100, 0, 0, 123],
      [200, 0, 0, 123],
    );
  });
});

describe('folds', () => {
  test.each([
    ['min', 'area', 'share the middle texel', [1, 1]],
    ['max', 'area', 'reach the last texel', [5, 9]],
    ['min', 'bilinear', 'skip the middle texel', [4, 3]],
    ['max', 'spd', 'drop the last texel', [5, 3]],
  ])('%s: the %s footprints %s', (reduction, filter, _, folded) => {
    expectTexels(halve(row('r8unorm', 5, 4, 1, 3, 9), { reduction, filter }), ...folded);
  });

  test('the last texel of a 3×3 depth reaches its minimum', () => {
    expectTexels(halve(grid('r32float', [1, 1, 1], [1, 1, 1], [1, 1, 0]), { reduction: 'min' }), 0);
  });

  test('minmax is the minimum of R and B, and the maximum of G and A', () => {
    expectTexels(halve(row('rgba8uint', [1, 2, 7, 8], [5, 6, 3, 4]), { reduction: 'minmax' }), [1, 6, 3, 8]);
  });
});
