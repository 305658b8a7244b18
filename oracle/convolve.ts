// docs/numerics.md derives the margins.

import { FORMATS } from '../core/formats.ts';
import type { ConvolveStep, ConvolveWrap } from '../core/steps/convolve.ts';
import type { Image } from '../core/texture.ts';
import { FLOAT_ERROR, FLUSH_ERROR, type Expectation } from './expectation.ts';

/** The products that a check may take, which is a few seconds' worth. */
const CHECKED_PRODUCTS = 2 ** 27;
const LEAST_SAMPLES = 64;

/** The bound on a channel's error, given Σ|weight · value| at the texel. */
type Margin = (channel: number, size: number) => number;

/** The index that stands for `at`, or −1 where a zero does. */
function wrapped(at: number, size: number, wrap: ConvolveWrap): number {
  if (at >= 0 && at < size) return at;
  if (wrap === 'zero') return -1;
  if (wrap === 'clamp') return at < 0 ? 0 : size - 1;
  return at - size * Math.floor(at / size);
}

/** The largest finite magnitude of each channel. */
function peaksOf(values: DataView, channels: number): number[] {
  const peaks = Array.from({ length: channels }, () => 0);
  for (let index = 0; index < values.byteLength / 4; index++) {
    const size = Math.abs(values.getFloat32(4 * index, true));
    if (size < Infinity && size > peaks[index % channels]) peaks[index % channels] = size;
  }
  return peaks;
}

function marginOf({ kernel: { width, height, weights }, fft }: ConvolveStep, peaks: number[]): Margin {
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

export function expectConvolve(step: ConvolveStep, [{ data, width, height, format }]: Image[]): Expectation {
  const { kernel, wrap } = step;
  const { channels } = FORMATS[format];
  const values = new DataView(data.buffer, data.byteOffset, data.byteLength);
  const margin = marginOf(step, peaksOf(values, channels));
  const [centreX, centreY] = [(kernel.width - 1) / 2, (kernel.height - 1) / 2];

  const sumAt = (x: number, y: number, channel: number): [sum: number, size: number] => {
    let sum = 0;
    let size = 0;
    for (let j = 0; j < kernel.height; j++) {
      const row = wrapped(y - (j - centreY), height, wrap);
      for (let i = 0; i < kernel.width; i++) {
        const column = wrapped(x - (i - centreX), width, wrap);
        const weight = kernel.weights[j * kernel.width + i];
        if (row < 0 || column < 0 || weight === 0) continue;
        const product = weight * values.getFloat32(4 * ((row * width + column) * channels + channel), true);
        sum += product;
        size += Math.abs(product);
      }
    }
    return [sum, size];
  };

  const expected: Expectation = (x, y) => {
    const exact = { value: [] as number[], margin: [] as number[] };
    for (let channel = 0; channel < channels; channel++) {
      const [sum, size] = sumAt(x, y, channel);
      exact.value.push(sum);
      exact.margin.push(margin(channel, size));
    }
    return exact;
  };
  expected.samples = Math.max(
    LEAST_SAMPLES,
    Math.floor(CHECKED_PRODUCTS / (kernel.weights.length * channels)),
  );
  return expected;
}
