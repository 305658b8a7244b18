import { expect, test } from 'vitest';
import { countsOf, expectTexels, grid, row, step, times } from './small-steps.ts';

const clamp = (input, weighting = 'even') =>
  step('clamp', input, { limit: 2, coefficients: [0.25, 0.5, 0.25], weighting });

test('colour over the limit is scaled down to it, and negative channels add no luminance', () => {
  const input = row('rgba32float', [1, 2, 3, 1], [4, 8, 12, 0.5], [-32, 8, 0, 1], [Infinity, 9, 9, 1]);
  expectTexels(clamp(input), [1, 2, 3, 1], [1, 2, 3, 0.5], [-16, 4, 0, 1], [Infinity, 9, 9, 1]);
  expect(countsOf(clamp(input)).light).toEqual({ fireflies: 2, energy: 2 + 8 + 4, removed: 6 + 2 });
});

test('under alpha, a texel counts as much as it is covered', () => {
  const input = row('rgba32float', [8, 8, 8, 0.5], [99, 99, 99, 0], [1, 1, 1, 3]);
  expect(countsOf(clamp(input, 'alpha')).light).toEqual({ fireflies: 1, energy: 5, removed: 3 });
});

// The cap above 45° is (1 − sin 45°) / 2 of the sphere, a cube's face 1/6, and an octahedron's 1/8.
test.each([
  ['panorama', 8, 16, (_, y) => y < 4, (1 - Math.SQRT1_2) / 2],
  ['cube', 32, 192, (x, y) => x >= 8 && x < 24 && y >= 8 && y < 24, Math.asin(0.2) / Math.PI],
  // The triangle of the middles of an octant's edges has sides of 60°, and angles of acos(1/3).
  ['octahedron', 256, 256, isMidOctant, (3 * Math.acos(1 / 3) - Math.PI) / (4 * Math.PI)],
])('a %s weighs by solid angle', (weighting, width, height, isBright, share) => {
  const rows = times(height, (y) => times(width, (x) => times(4, () => (isBright(x, y) ? 3 : 2))));
  const { energy, removed } = countsOf(clamp(grid('rgba32float', ...rows), weighting)).light;
  expect(removed / (energy - removed) / (share / 2)).toBeCloseTo(1, 1.4);
});

function isMidOctant(x, y) {
  return x >= 128 && y >= 128 && x < 192 && y < 192 && x + y >= 319;
}
