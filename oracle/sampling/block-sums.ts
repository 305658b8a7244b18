// A convolution is linear, so the sum of a block of its result is the convolution of the input's block sums. That
// takes the kernel's taps once for the whole block.

import { FORMATS } from '../../core/formats.ts';
import type { ConvolveStep } from '../../core/steps/convolve.ts';
import { marginOf, wrapped } from '../convolve.ts';
import { FLOAT_ERROR } from '../expectation.ts';
import { floatsOf, type Rows } from '../texels.ts';

/** Blocks are as large as brings the cost down to this many taps a texel. */
const TAPS_A_TEXEL = 8;

/** A summed-area table of one channel: the rows from `top` to `bottom`, and all round them what the kernel reaches. */
function summedAreas(
  { kernel, wrap }: ConvolveStep,
  input: Rows,
  channel: number,
  top: number,
  bottom: number,
): Float64Array {
  const values = floatsOf(input);
  const { channels } = FORMATS[input.format];
  const stride = input.width + kernel.width;
  const rows = bottom - top + kernel.height;
  const table = new Float64Array(stride * rows);
  for (let v = 1; v < rows; v++) {
    const row = wrapped(top + v - 1 - (kernel.height >> 1), input.height, wrap);
    let sum = 0;
    for (let u = 1; u < stride; u++) {
      const column = wrapped(u - 1 - (kernel.width >> 1), input.width, wrap);
      if (row >= 0 && column >= 0)
        sum += values[((row - (input.top ?? 0)) * input.width + column) * channels + channel];
      table[v * stride + u] = table[(v - 1) * stride + u] + sum;
    }
  }
  return table;
}

/** What a block of the table's rows should add up to, and the sum of the magnitudes of its terms. */
function blockSum(
  { kernel, width }: ConvolveStep,
  table: Float64Array,
  left: number,
  wide: number,
  tall: number,
): [sum: number, size: number] {
  const stride = width + kernel.width;
  let [sum, size] = [0, 0];
  for (let j = 0; j < kernel.height; j++) {
    for (let i = 0; i < kernel.width; i++) {
      const above = (kernel.height - 1 - j) * stride + left + (kernel.width - 1 - i);
      const below = above + tall * stride;
      const term =
        kernel.weights[j * kernel.width + i] *
        (table[below + wide] - table[below] - table[above + wide] + table[above]);
      sum += term;
      size += Math.abs(term);
    }
  }
  return [sum, size];
}

/** Names every texel of each block whose sum is not what it should be. */
export function unbalancedBlocks(
  step: ConvolveStep,
  input: Rows,
  actual: Rows,
  top: number,
  bottom: number,
  suspect: (x: number, y: number) => void,
): void {
  const { width } = step;
  const { channels } = FORMATS[step.format];
  const stored = floatsOf(actual);
  const margin = marginOf(step, input);
  const side = Math.ceil(Math.sqrt(step.kernel.weights.length / TAPS_A_TEXEL));
  for (let first = top; first < bottom; first += side) {
    const end = Math.min(first + side, bottom);
    for (let c = 0; c < channels; c++) {
      const table = summedAreas(step, input, c, first, end);
      for (let left = 0; left < width; left += side) {
        const right = Math.min(left + side, width);
        const [sum, size] = blockSum(step, table, left, right - left, end - first);
        let found = 0;
        for (let y = first; y < end; y++) {
          for (let x = left; x < right; x++)
            found += stored[((y - (actual.top ?? 0)) * width + x) * channels + c];
        }
        if (Math.abs(found - sum) <= margin(c, size) + 16 * FLOAT_ERROR * size) continue;
        for (let y = first; y < end; y++) for (let x = left; x < right; x++) suspect(x, y);
      }
    }
  }
}
