// How a `convolve` job picks its steps. The job's planner also hashes and parses kernels, with Node and zod.

import type { Step } from '../../core/steps.ts';
import type { ConvolutionKernel, ConvolveStep } from '../../core/steps/convolve.ts';
import { FFT_LENGTHS } from '../passes/fft.ts';

/** A weight and the product of its factors are five float32 roundings apart, of 2⁻²⁴ each. */
const SEPARABLE_WITHIN = 3 * 2 ** -23;
/** `auto` takes the FFT when direct would take more products a value than this. bench/sections/convolve.ts measures it. */
const FFT_CROSSOVER_TAPS = 40;
/** Reading and writing a line costs about as much as this many levels of butterflies. */
const TRANSFER_LEVELS = 4;

type Strategy = 'direct' | 'fft';
type Convolution = Pick<ConvolveStep, 'kernel' | 'wrap' | 'finite'>;

export function fromRows(rows: ArrayLike<number>[]): ConvolutionKernel {
  const [width, height] = [rows[0].length, rows.length];
  const weights = new Float32Array(width * height);
  for (const [y, row] of rows.entries()) weights.set(row, y * width);
  return { width, height, weights };
}

/** A row and a column whose product is the kernel, or else the kernel alone. */
function factorsOf(kernel: ConvolutionKernel): ConvolutionKernel[] {
  const { width, height, weights } = kernel;
  const pivot = weights.reduce(
    (best, weight, at) => (Math.abs(weight) > Math.abs(weights[best]) ? at : best),
    0,
  );
  if (width === 1 || height === 1 || weights[pivot] === 0) return [kernel];

  const pivotRow = weights.subarray(pivot - (pivot % width), pivot - (pivot % width) + width);
  // A power of two scales exactly, and a row whose weights sum to at most 1 cannot overflow the first pass.
  const scale = 2 ** Math.ceil(Math.log2(pivotRow.reduce((sum, weight) => sum + Math.abs(weight), 0)));
  const row = pivotRow.map((weight) => weight / scale);
  const column = Float32Array.from(
    { length: height },
    (_, y) => (scale * weights[y * width + (pivot % width)]) / weights[pivot],
  );
  const separable = weights.every(
    (weight, at) =>
      Math.abs(weight - row[at % width] * column[Math.floor(at / width)]) <=
      SEPARABLE_WITHIN * Math.abs(weight),
  );
  if (!separable) return [kernel];
  return [fromRows([row]), fromRows(Array.from(column, (weight) => [weight]))];
}

export function chooseStrategy(asked: Strategy | 'auto', { kernel }: Convolution): Strategy {
  const taps = factorsOf(kernel).reduce((sum, { weights }) => sum + weights.length, 0);
  if (asked !== 'auto') return asked;
  return taps > FFT_CROSSOVER_TAPS ? 'fft' : 'direct';
}

/** The transform that covers `size` texels with the least work. Chunks overlap by the kernel's side, less one. */
function fftLength(size: number, side: number): number {
  const work = (length: number): number =>
    Math.ceil(size / (length - side + 1)) * length * (Math.log2(length) + TRANSFER_LEVELS);
  return FFT_LENGTHS.filter((length) => length >= side).reduce((best, length) =>
    work(length) < work(best) ? length : best,
  );
}

/** The last of the steps that convolve a float32 image. */
export function convolved(image: Step, convolution: Convolution, strategy: Strategy): ConvolveStep {
  const { format, width, height } = image;
  const step: ConvolveStep = { kind: 'convolve', inputs: [image], format, width, height, ...convolution };
  const { kernel } = step;
  if (strategy === 'fft')
    return { ...step, fft: [fftLength(width, kernel.width), fftLength(height, kernel.height)] };
  const [first, second] = factorsOf(kernel);
  return second ? { ...step, kernel: second, inputs: [{ ...step, kernel: first }] } : step;
}
