import { FORMATS, isFloat, isInteger, type Format } from '../core/formats.ts';
import type { ResampleStep } from '../core/steps/resample.ts';
import type { Image } from '../core/texture.ts';
import { FLOAT_ERROR, FLUSH_ERROR, NEAR_TIE, type Exact, type Expectation } from './expectation.ts';
import { footprints, stackedFootprints } from './footprints.ts';
import { meanNormal } from './normals.ts';
import { clamp } from './rounding.ts';
import { linearToSrgb, srgbToLinear } from './srgb.ts';
import { texelReader } from './texels.ts';

interface Sample {
  texel: number[];
  weight: number;
}

/** A channel's weighted mean, and what the rounding errors of computing it scale with. */
interface Mean {
  value: number;
  /** Σ|weight · value| */
  size: number;
  /** Σ weight, and Σ|weight| */
  weight: number;
  absoluteWeight: number;
  low: number;
  high: number;
}

const LINEAR = Array.from({ length: 256 }, (_, code) => srgbToLinear(code / 255));

function mean(samples: Sample[], channel: number): Mean {
  const result = { value: 0, size: 0, weight: 0, absoluteWeight: 0, low: Infinity, high: -Infinity };
  for (const { texel, weight } of samples) {
    result.value += weight * texel[channel];
    result.size += Math.abs(weight * texel[channel]);
    result.weight += weight;
    result.absoluteWeight += Math.abs(weight);
    result.low = Math.min(result.low, texel[channel]);
    result.high = Math.max(result.high, texel[channel]);
  }
  result.value /= result.weight;
  return result;
}

function coverage(format: Format, alpha: number): number {
  if (!(alpha >= 2 ** -32)) return 0;
  return isFloat(format) ? Math.min(alpha, 1) : alpha;
}

/** The samples that show, weighted by their alpha. Nothing where alpha is even: it would change no mean. */
function visibleSamples(format: Format, samples: Sample[]): Sample[] | undefined {
  const first = coverage(format, samples[0].texel[3]);
  if (samples.every(({ texel }) => coverage(format, texel[3]) === first)) return undefined;
  return samples
    .map(({ texel, weight }) => ({ texel, weight: weight * coverage(format, texel[3]) }))
    .filter(({ weight }) => weight !== 0);
}

/** The bound on a float32 weighted mean of `count` terms, where `total` is the sum of the plain weights. */
function floatMargin({ value, size, weight, absoluteWeight }: Mean, count: number, total: number): number {
  const rounding = (count + 6) * FLOAT_ERROR;
  const flushed = 8 * count * FLUSH_ERROR * total;
  const least = weight - rounding * absoluteWeight;
  return least > 0 ? (rounding * (size + Math.abs(value) * absoluteWeight) + flushed) / least : Infinity;
}

function average(format: Format, samples: Sample[], alphaWeighted: boolean, twoByTwo: boolean): Exact {
  const visible = alphaWeighted ? visibleSamples(format, samples) : undefined;
  const exact = { value: [] as number[], margin: [] as number[] };
  for (let channel = 0; channel < format.channels; channel++) {
    const plain = mean(samples, channel);
    const weighted = visible && channel < 3 ? mean(visible, channel) : undefined;
    const used = weighted && weighted.weight > 0 ? weighted : plain;
    let { value } = used;
    // Negative lobes can all but cancel the weights, so weighted colour is held to the colours that show.
    if (weighted && Number.isFinite(value)) value = clamp(value, weighted.low, weighted.high);
    // Ringing makes no negative light.
    if (isFloat(format) && Number.isFinite(value) && plain.low >= 0) value = Math.max(value, 0);

    const encoded = format.encoding === 'srgb' && channel < 3;
    exact.value.push(encoded ? 255 * linearToSrgb(value) : value);
    if (isFloat(format)) {
      const unsure =
        weighted && Math.abs(weighted.weight) <= samples.length * 8 * FLOAT_ERROR * weighted.absoluteWeight;
      const margin = unsure ? Infinity : floatMargin(used, samples.length, plain.weight);
      exact.margin.push(weighted ? Math.min(margin, weighted.high - weighted.low + FLUSH_ERROR) : margin);
    } else {
      exact.margin.push(twoByTwo && !encoded && !weighted ? 0 : NEAR_TIE);
    }
  }
  return exact;
}

/** The mean of 32-bit integers, whose sums float64 cannot hold. Rounded here, with ties to even. */
function integerAverage(format: Format, samples: Sample[]): Exact {
  const total = BigInt(samples.reduce((sum, { weight }) => sum + weight, 0));
  // An even offset makes every sum positive and keeps the parity of ties.
  const offset = 2n ** 40n;
  const value = format.bits.map((_, channel) => {
    const sum = samples.reduce(
      (s, { texel, weight }) => s + BigInt(weight) * BigInt(texel[channel]),
      offset * total,
    );
    const below = sum / total;
    const twiceRest = 2n * (sum % total);
    const up = twiceRest > total || (twiceRest === total && below % 2n === 1n);
    return Number(below + (up ? 1n : 0n) - offset);
  });
  return { value };
}

function fold(format: Format, samples: Sample[], reduction: ResampleStep['reduction']): Exact {
  const value = format.bits.map((_, channel) => {
    const pick = reduction === 'min' || (reduction === 'minmax' && channel % 2 === 0) ? Math.min : Math.max;
    return samples.reduce((kept, { texel }) => pick(kept, texel[channel]), samples[0].texel[channel]);
  });
  return { value };
}

export function expectResample(step: ResampleStep, [input]: Image[]): Expectation {
  const format = FORMATS[step.format];
  const read = texelReader(input);
  const columns = footprints(step.filter, step.wrap[0], input.width, step.width);
  const { from, to } = step.slices ?? { from: 1, to: 1 };
  const sliceRows = footprints(step.filter, step.wrap[1], input.height / from, step.height / to);
  const slices = footprints(step.filter, 'clamp', from, to);
  const rows = stackedFootprints(slices, sliceRows, input.height / from);
  const twoByTwo = [...columns, ...sliceRows, ...slices].every(
    (taps) => taps.length <= 2 && taps[0].weight === taps.at(-1)?.weight,
  );

  return (x, y) => {
    const samples: Sample[] = [];
    for (const row of rows[y]) {
      for (const column of columns[x]) {
        samples.push({ texel: read(column.index, row.index), weight: row.weight * column.weight });
      }
    }
    if (step.normals) return meanNormal(FORMATS[input.format], format, step.normals, samples);
    if (step.reduction !== 'average') return fold(format, samples, step.reduction);
    if (isInteger(format)) return integerAverage(format, samples);
    if (format.encoding === 'srgb') {
      for (const { texel } of samples) for (let c = 0; c < 3; c++) texel[c] = LINEAR[texel[c]];
    }
    return average(format, samples, step.alphaWeighted, twoByTwo);
  };
}
