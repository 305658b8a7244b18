import { expect, test } from 'vitest';
import { expectTexels, row, step, countsOf, times } from './small-steps.ts';

const texels = (alphas) => alphas.map((alpha) => [1, 2, 3, alpha]);
const count = (input, cutoff) => step('count', input, { format: 'rg32uint', width: 1, height: 1, cutoff });

/** Stretches `alphas` to match a level 0 in which `covered` of `total` texels pass. */
function coverage(alphas, [covered, total], cutoff, wrap = 'clamp') {
  const base = row('rgba8unorm', ...texels(times(total, (x) => (x < covered ? 255 : 0))));
  const level = row('rgba8unorm', ...texels(alphas));
  return step('coverage', level, { inputs: [level, count(base, cutoff)], cutoff, wrap: [wrap, 'clamp'] });
}

test.each([
  ['rgba8unorm', 0.5, [0, 127, 128, 255], 2],
  ['rgba8unorm', 0.2, [50, 51, 52], 2],
  ['rgba32float', 0.5, [NaN, -1, 0.25, 0.5, 7], 2],
])('count in %s takes the alphas of at least %d among %o', (format, cutoff, alphas, covered) => {
  const counted = count(row(format, ...texels(alphas)), cutoff);
  expectTexels(counted, [covered, alphas.length]);
  expect(countsOf(counted).covered).toBe(covered);
});

// A cutoff of 0.4 is the code 102.
test.each([
  ['leaves a share that is right already', [0, 90, 200, 255], [1, 2], [0, 90, 200, 255]],
  // 30 is halfway to 60. 90 is 30 / 195 of the way from 60 to 255, and 102 + 153 × 30 / 195 = 125.54.
  ['raises 60 to the cutoff', [0, 30, 60, 90, 255], [3, 5], [0, 51, 102, 126, 255]],
  // 160 × 102 / 200 = 81.6.
  ['lowers 200 to the cutoff', [0, 100, 160, 200, 255], [2, 5], [0, 51, 82, 102, 255]],
  ['rounds ⅔ of four texels to three', [10, 51, 255, 255], [2, 3], [20, 102, 255, 255]],
  ['never passes an alpha of 0', [0, 0, 0, 51], [1, 1], [0, 0, 0, 102]],
])('coverage %s', (_, alphas, share, stretched) => {
  expectTexels(coverage(alphas, share, 0.4), ...texels(stretched));
});

test.each([
  ['clamp', '60 + 60 + 0 beats 0 + 60 + 40', [102, 0, 0, 101, 68, 34]],
  ['repeat', '20 + 60 + 0 loses to 0 + 60 + 40', [101, 0, 0, 102, 68, 34]],
])('equal alphas rank by the alpha around them: under %s, %s', (wrap, _, stretched) => {
  expectTexels(coverage([60, 0, 0, 60, 40, 20], [1, 6], 0.4, wrap), ...texels(stretched));
});

test('an even level ranks by scrambled index: 0, 0.618, 0.236 and 0.854 of 2³²', () => {
  expectTexels(coverage([60, 60, 60, 60], [1, 2], 0.5), ...texels([128, 127, 128, 127]));
});

test('the counts of coverage counts the texels that pass afterwards', () => {
  expect(countsOf(coverage([10, 20, 30, 40], [3, 4], 0.5)).covered).toBe(3);
});
