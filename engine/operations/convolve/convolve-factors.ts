import type { ConvolutionKernel } from '../../../core/steps/convolve.ts';

/** A weight and the product of its factors are five float32 roundings apart, of 2⁻²⁴ each. */
const SEPARABLE_WITHIN = 3 * 2 ** -23;

export function fromRows(rows: ArrayLike<number>[]): ConvolutionKernel {
  const [width, height] = [rows[0].length, rows.length];
  const weights = new Float32Array(width * height);
  for (const [y, row] of rows.entries()) weights.set(row, y * width);
  return { width, height, weights };
}

/** A row and a column whose product is the kernel, or else the kernel alone. */
export function factorsOf(kernel: ConvolutionKernel): ConvolutionKernel[] {
  const { width, height, weights } = kernel;
  let pivot = 0;
  for (let at = 1; at < weights.length; at++)
    if (Math.abs(weights[at]) > Math.abs(weights[pivot])) pivot = at;
  if (width === 1 || height === 1 || weights[pivot] === 0) return [kernel];

  const pivotRow = weights.subarray(pivot - (pivot % width), pivot - (pivot % width) + width);
  // A power of two scales exactly, and a row whose weights sum to at most 1 cannot overflow the first pass.
  const scale = 2 ** Math.ceil(Math.log2(pivotRow.reduce((sum, weight) => sum + Math.abs(weight), 0)));
  const row = pivotRow.map((weight) => weight / scale);
  const column = Float32Array.from(
    { length: height },
    (_, y) => (scale * weights[y * width + (pivot % width)]) / weights[pivot],
  );
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      if (!(Math.abs(weights[at] - row[x] * column[y]) <= SEPARABLE_WITHIN * Math.abs(weights[at])))
        return [kernel];
    }
  }
  return [fromRows([row]), fromRows(Array.from(column, (weight) => [weight]))];
}
