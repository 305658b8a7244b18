// docs/numerics.md derives the margins.

import { FORMATS } from '../core/formats.ts';
import type { ConvolveStep, ConvolveWrap } from '../core/steps/convolve.ts';
import { blankAnswer, FLOAT_ERROR, FLUSH_ERROR, type Expectation } from './expectation.ts';
import { floatsOf, type Rows } from './texels.ts';

/** The bound on a channel's error, given Σ|weight · value| at the texel. */
type Margin = (channel: number, size: number) => number;

/** The index that stands for `at`, or −1 where a zero does. */
export function wrapped(at: number, size: number, wrap: ConvolveWrap): number {
  if (at >= 0 && at < size) return at;
  if (wrap === 'zero') return -1;
  if (wrap === 'clamp') return at < 0 ? 0 : size - 1;
  return at - size * Math.floor(at / size);
}

/** The largest finite magnitude of each channel. */
function peaksOf(values: Float32Array, channels: number): number[] {
  const peaks = Array.from({ length: channels }, () => 0);
  for (let index = 0; index < values.length; index++) {
    const size = Math.abs(values[index]);
    if (size < Infinity && size > peaks[index % channels]) peaks[index % channels] = size;
  }
  return peaks;
}

/** An FFT's error depends on texels far away, so its input must be whole. */
export function marginOf({ kernel: { width, height, weights }, fft }: ConvolveStep, input: Rows): Margin {
  const peaks = peaksOf(floatsOf(input), FORMATS[input.format].channels);
  const gain = Math.max(
    1,
    weights.reduce((sum, weight) => sum + Math.abs(weight), 0),
  );
  if (!fft) {
    const flushed = 4 * weights.length * gain * FLUSH_ERROR;
    return (channel, size) => (width + height + 1) * FLOAT_ERROR * size + flushed * (peaks[channel] + 3);
  }
  const points = fft[0] * fft[1];
  const kernelNorm = Math.sqrt(weights.reduce((sum, weight) => sum + weight * weight, 0));
  const relative = (9 * Math.log2(points) + 3) * FLOAT_ERROR * Math.sqrt(2 * points) * kernelNorm;
  return (channel) => relative * peaks[channel] + 2 ** 50 * FLUSH_ERROR * gain * (peaks[channel] + 1);
}

export function expectConvolve(step: ConvolveStep, [input]: Rows[]): Expectation {
  const { kernel, wrap } = step;
  const { width, height, top = 0 } = input;
  const { channels } = FORMATS[input.format];
  const values = floatsOf(input);
  const margin = marginOf(step, input);
  const [centreX, centreY] = [kernel.width >> 1, kernel.height >> 1];
  const answer = blankAnswer(channels);
  const sums = answer.value;
  const sizes = new Float64Array(channels);

  return (x, y) => {
    for (let c = 0; c < channels; c++) sums[c] = sizes[c] = 0;
    for (let j = 0; j < kernel.height; j++) {
      const row = wrapped(y - (j - centreY), height, wrap);
      for (let i = 0; i < kernel.width; i++) {
        const column = wrapped(x - (i - centreX), width, wrap);
        const weight = kernel.weights[j * kernel.width + i];
        if (row < 0 || column < 0 || weight === 0) continue;
        const at = ((row - top) * width + column) * channels;
        for (let c = 0; c < channels; c++) {
          const product = weight * values[at + c];
          sums[c] += product;
          sizes[c] += Math.abs(product);
        }
      }
    }
    for (let c = 0; c < channels; c++) answer.margin[c] = margin(c, sizes[c]);
    return answer;
  };
}
