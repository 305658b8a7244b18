import { refuse } from '../../../core/errors.ts';
import type { ConvolutionKernel, ConvolveStep } from '../../../core/steps/convolve.ts';
import type { Step } from '../../../core/steps/step.ts';
import { FFT_LENGTHS } from '../../kernels/convolve/fft.ts';
import { factorsOf } from './convolve-factors.ts';

/** `auto` takes the FFT when direct would take more products a value than this. bench/sections/convolve.ts measures it. */
const FFT_CROSSOVER_TAPS = 75;

/** Reading and writing a line costs about as much as this many levels of butterflies. */
const TRANSFER_LEVELS = 4;

export type Strategy = 'direct' | 'fft';
export type Convolution = Pick<ConvolveStep, 'kernel' | 'wrap' | 'finite'>;

export function directTaps(kernel: ConvolutionKernel): number {
  return factorsOf(kernel).reduce((sum, { weights }) => sum + weights.length, 0);
}

export function chooseStrategy(asked: Strategy | 'auto', { kernel, finite }: Convolution): Strategy {
  if (asked === 'auto') return finite && directTaps(kernel) > FFT_CROSSOVER_TAPS ? 'fft' : 'direct';
  if (asked === 'direct' || finite) return asked;
  refuse(
    'strategy=fft would spread one NaN or Inf over the image, so it cannot have nonFinite=keep; use strategy=direct, or nonFinite=clamp',
  );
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
