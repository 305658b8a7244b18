import { test } from 'vitest';
import { column, expectMargin, expectRows, expectTexels, grid, row, step } from './small-steps.ts';

function convolve(input, rows, fields = {}) {
  const kernel = { width: rows[0].length, height: rows.length, weights: Float32Array.from(rows.flat()) };
  return step('convolve', input, { kernel, wrap: 'zero', finite: false, ...fields });
}

test.each([{}, { fft: [8, 8], finite: true }])(
  'an impulse draws the kernel, not its mirror image: %j',
  (fields) => {
    const impulse = grid('r32float', [0, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]);
    const kernel = [1, 4, 7].map((first) => [first, first + 1, first + 2]);
    expectRows(convolve(impulse, kernel, fields), [0, 1, 2, 3], [0, 4, 5, 6], [0, 7, 8, 9]);
  },
);

// The weights 1, 10, 100, 1000 and 10000 spell out the five texels around each one, in order.
test.each([
  ['zero', [123, 1230, 12300]],
  ['clamp', [11123, 11233, 12333]],
  ['repeat', [23123, 31231, 12312]],
])('%s continues the texels 1 2 3 as %j', (wrap, sums) => {
  const weights = [1, 10, 100, 1000, 10000];
  const upright = weights.map((weight) => [weight]);
  expectTexels(convolve(row('r32float', 1, 2, 3), [weights], { wrap }), ...sums);
  expectTexels(convolve(column('r32float', 1, 2, 3), upright, { wrap }), ...sums);
});

test('channels do not mix', () => {
  expectTexels(convolve(row('rg32float', [1, 10], [2, 20]), [[1, -1, 0]]), [1, 10], [-2, -20]);
});

test('a weight of zero takes nothing, not even a NaN', () => {
  expectTexels(convolve(row('r32float', 1, NaN, 2), [[1, 0, 1]]), NaN, 3, NaN);
});

test('a finite sum saturates, and an infinite one does not', () => {
  expectTexels(convolve(row('r32float', 2 ** 127, Infinity), [[4]]), (2 ** 24 - 1) * 2 ** 104, Infinity);
});

test('a 3×1 sum may be (3 + 1 + 1) u off, or (9 × 3 + 3) × √16 u by an FFT of 8 points', () => {
  const input = row('r32float', 1, 1);
  expectMargin(convolve(input, [[0, 1, 0]]), 5);
  expectMargin(convolve(input, [[0, 1, 0]], { fft: [4, 2], finite: true }), 120);
});
