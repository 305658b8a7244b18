// The structural similarity index of Wang, Bovik, Sheikh and Simoncelli (2004): an 11×11 Gaussian window with
// σ = 1.5 at every place where it fits, and K1 = 0.01, K2 = 0.03.

import type { Size } from '../../core/texture.ts';

const WINDOW = 11;
const SIGMA = 1.5;
const [K1, K2] = [0.01, 0.03];

/** Along a side of fewer than 11 texels, the window is as long as the side. */
export function windowFor({ width, height }: Size): Size {
  return { width: Math.min(width, WINDOW), height: Math.min(height, WINDOW) };
}

function gaussian(length: number): Float64Array {
  const weights = Float64Array.from({ length }, (_, at) =>
    Math.exp(-((at - (length - 1) / 2) ** 2) / (2 * SIGMA ** 2)),
  );
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

/** For each window along one row, the weighted means of a, b, a² + b² and ab, side by side. */
function filterRow(a: Float64Array, b: Float64Array, weights: Float64Array, means: Float64Array): void {
  for (let x = 0; 4 * x < means.length; x++) {
    let meanA = 0;
    let meanB = 0;
    let squares = 0;
    let product = 0;
    for (let tap = 0; tap < weights.length; tap++) {
      const p = a[x + tap];
      const q = b[x + tap];
      const weight = weights[tap];
      meanA += weight * p;
      meanB += weight * q;
      squares += weight * (p * p + q * q);
      product += weight * (p * q);
    }
    means[4 * x] = meanA;
    means[4 * x + 1] = meanB;
    means[4 * x + 2] = squares;
    means[4 * x + 3] = product;
  }
}

/** The sum of the index over one row of windows, from the filtered rows that they span. */
function sumRow(rows: Float64Array[], weights: Float64Array, peak: number): number {
  const [c1, c2] = [(K1 * peak) ** 2, (K2 * peak) ** 2];
  let sum = 0;
  for (let at = 0; at < rows[0].length; at += 4) {
    let meanA = 0;
    let meanB = 0;
    let squares = 0;
    let product = 0;
    for (let tap = 0; tap < weights.length; tap++) {
      const row = rows[tap];
      const weight = weights[tap];
      meanA += weight * row[at];
      meanB += weight * row[at + 1];
      squares += weight * row[at + 2];
      product += weight * row[at + 3];
    }
    const both = meanA * meanB;
    const each = meanA * meanA + meanB * meanB;
    sum += ((2 * both + c1) * (2 * (product - both) + c2)) / ((each + c1) * (squares - each + c2));
  }
  return sum;
}

export function windowCount({ width, height }: Size, window: Size): number {
  return (width - window.width + 1) * Math.max(0, height - window.height + 1);
}

/** The sum of the index over every window that fits in two planes of this size. `peak` is their range. */
export function sumSsim(a: Float64Array, b: Float64Array, size: Size, window: Size, peak: number): number {
  const { width, height } = size;
  if (a.every((value, at) => value === b[at])) return windowCount(size, window);
  const [across, down] = [gaussian(window.width), gaussian(window.height)];
  const rows = Array.from({ length: window.height }, () => new Float64Array(4 * (width - window.width + 1)));
  let sum = 0;
  for (let y = 0; y < height; y++) {
    const newest = rows.shift()!;
    filterRow(a.subarray(y * width), b.subarray(y * width), across, newest);
    rows.push(newest);
    if (y + 1 >= window.height) sum += sumRow(rows, down, peak);
  }
  return sum;
}
