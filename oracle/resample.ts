import { FORMATS, isFloat, isInteger, type Format } from '../core/formats.ts';
import type { Reduction, ResampleStep } from '../core/steps/resample.ts';
import {
  blankAnswer,
  FLOAT_ERROR,
  FLUSH_ERROR,
  NEAR_TIE,
  type Answer,
  type Exact,
  type Expectation,
} from './expectation.ts';
import { footprintsOf, roomForSamples, type Samples, type Tap } from './footprints.ts';
import { meanNormal } from './normals.ts';
import { clamp } from './rounding.ts';
import { linearToSrgb } from './srgb.ts';
import { texelLoader, type Rows } from './texels.ts';

type Reducer = (samples: Samples) => Exact;

/** Σ weight */
function totalWeight({ count, weights }: Samples): number {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += weights[i];
  return sum;
}

/** Σ|weight| */
function absoluteWeight({ count, weights }: Samples): number {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += Math.abs(weights[i]);
  return sum;
}

/** Σ weight · value */
function weightedSum({ count, weights, values }: Samples, channel: number): number {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += weights[i] * values[4 * i + channel];
  return sum;
}

/** Puts each channel's Σ weight · value ÷ Σ weight into `means`, and returns Σ weight. */
function findMeans({ count, weights, values }: Samples, means: Float64Array): number {
  let total = 0,
    r = 0,
    g = 0,
    b = 0,
    a = 0;
  for (let i = 0; i < count; i++) {
    const weight = weights[i];
    total += weight;
    r += weight * values[4 * i];
    g += weight * values[4 * i + 1];
    b += weight * values[4 * i + 2];
    a += weight * values[4 * i + 3];
  }
  means[0] = r / total;
  means[1] = g / total;
  means[2] = b / total;
  means[3] = a / total;
  return total;
}

/** Σ|weight · value| */
function absoluteSum({ count, weights, values }: Samples, channel: number): number {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += Math.abs(weights[i] * values[4 * i + channel]);
  return sum;
}

function least({ count, values }: Samples, channel: number): number {
  let low = Infinity;
  for (let i = 0; i < count; i++) low = Math.min(low, values[4 * i + channel]);
  return low;
}

function greatest({ count, values }: Samples, channel: number): number {
  let high = -Infinity;
  for (let i = 0; i < count; i++) high = Math.max(high, values[4 * i + channel]);
  return high;
}

function coverage(floats: boolean, alpha: number): number {
  if (!(alpha >= 2 ** -32)) return 0;
  return floats ? Math.min(alpha, 1) : alpha;
}

/** Weighting by an even alpha would change no mean. */
function hasEvenAlpha(floats: boolean, { count, values }: Samples): boolean {
  const first = coverage(floats, values[3]);
  for (let i = 1; i < count; i++) if (coverage(floats, values[4 * i + 3]) !== first) return false;
  return true;
}

/** Puts the samples that show into `visible`, weighted by their alpha. */
function findVisible(floats: boolean, { count, weights, values }: Samples, visible: Samples): void {
  visible.count = 0;
  for (let i = 0; i < count; i++) {
    const weight = weights[i] * coverage(floats, values[4 * i + 3]);
    if (weight === 0) continue;
    for (let c = 0; c < 3; c++) visible.values[4 * visible.count + c] = values[4 * i + c];
    visible.weights[visible.count++] = weight;
  }
}

/** The bound on a float32 mean of the samples `used`, which are `all` or those of them that show. */
function floatMargin(used: Samples, all: Samples, channel: number): number {
  const weight = totalWeight(used);
  const absolute = absoluteWeight(used);
  const mean = weightedSum(used, channel) / weight;
  const rounding = (all.count + 6) * FLOAT_ERROR;
  const flushed = 8 * all.count * FLUSH_ERROR * totalWeight(all);
  const lightest = weight - rounding * absolute;
  const size = absoluteSum(used, channel) + Math.abs(mean) * absolute;
  return lightest > 0 ? (rounding * size + flushed) / lightest : Infinity;
}

/** The same where alpha is uneven. The mean stays among the colours that show, even if their weights all but cancel. */
function visibleMargin(visible: Samples, all: Samples, channel: number): number {
  const weight = totalWeight(visible);
  const unsure = Math.abs(weight) <= all.count * 8 * FLOAT_ERROR * absoluteWeight(visible);
  const margin = unsure ? Infinity : floatMargin(weight > 0 ? visible : all, all, channel);
  return Math.min(margin, greatest(visible, channel) - least(visible, channel) + FLUSH_ERROR);
}

function averager(format: Format, alphaWeighted: boolean, twoByTwo: boolean, most: number): Reducer {
  const { channels } = format;
  const floats = isFloat(format);
  const srgb = format.encoding === 'srgb';
  const visible = roomForSamples(alphaWeighted ? most : 0);
  const [means, visibleMeans] = [new Float64Array(4), new Float64Array(4)];
  const answer = blankAnswer(channels);
  const { value, margin } = answer;
  return (samples) => {
    const uneven = alphaWeighted && !hasEvenAlpha(floats, samples);
    if (uneven) findVisible(floats, samples, visible);
    findMeans(samples, means);
    const shows = uneven && findMeans(visible, visibleMeans) > 0;
    for (let c = 0; c < channels; c++) {
      const weighted = uneven && c < 3;
      let mean = weighted && shows ? visibleMeans[c] : means[c];
      // Negative lobes can all but cancel the weights, so weighted colour is held to the colours that show.
      if (weighted && Number.isFinite(mean)) mean = clamp(mean, least(visible, c), greatest(visible, c));
      // Ringing makes no negative light.
      if (floats && mean < 0 && Number.isFinite(mean) && least(samples, c) >= 0) mean = 0;

      const encoded = srgb && c < 3;
      value[c] = encoded ? 255 * linearToSrgb(mean) : mean;
      if (!floats) margin[c] = twoByTwo && !encoded && !weighted ? 0 : NEAR_TIE;
      else margin[c] = weighted ? visibleMargin(visible, samples, c) : floatMargin(samples, samples, c);
    }
    return answer;
  };
}

/** The mean of integers. Where float64 could not tell it from a tie, it is found with BigInt and rounded here, to even. */
function integerMean(samples: Samples, channel: number): number {
  const { count, weights, values } = samples;
  if (absoluteSum(samples, channel) < 2 ** 50) return weightedSum(samples, channel) / totalWeight(samples);
  const total = BigInt(totalWeight(samples));
  // An even offset makes every sum positive and keeps the parity of ties.
  const offset = 2n ** 40n;
  let sum = offset * total;
  for (let i = 0; i < count; i++) sum += BigInt(weights[i]) * BigInt(values[4 * i + channel]);
  const below = sum / total;
  const twiceRest = 2n * (sum % total);
  const up = twiceRest > total || (twiceRest === total && below % 2n === 1n);
  return Number(below + (up ? 1n : 0n) - offset);
}

function fold(samples: Samples, channel: number, reduction: Reduction): number {
  const lower = reduction === 'min' || (reduction === 'minmax' && channel % 2 === 0);
  return lower ? least(samples, channel) : greatest(samples, channel);
}

function exactly(answer: Answer, channelOf: (samples: Samples, channel: number) => number): Reducer {
  return (samples) => {
    for (let c = 0; c < answer.value.length; c++) answer.value[c] = channelOf(samples, c);
    return answer;
  };
}

function reducerOf(step: ResampleStep, twoByTwo: boolean, most: number): Reducer {
  const format = FORMATS[step.format];
  const answer = blankAnswer(format.channels);
  if (step.normals) return meanNormal(FORMATS[step.inputs[0].format], format, step.normals);
  if (step.reduction !== 'average') return exactly(answer, (samples, c) => fold(samples, c, step.reduction));
  if (isInteger(format)) return exactly(answer, integerMean);
  return averager(format, step.alphaWeighted, twoByTwo, most);
}

function mostTaps(axis: Tap[][]): number {
  return axis.reduce((most, { length }) => Math.max(most, length), 0);
}

export function expectResample(step: ResampleStep, [input]: Rows[]): Expectation {
  const averagesLight =
    FORMATS[step.format].encoding === 'srgb' && step.reduction === 'average' && !step.normals;
  const load = texelLoader(input, averagesLight);
  const { columns, rows, twoByTwo } = footprintsOf(step);
  const most = mostTaps(columns) * mostTaps(rows);
  const [samples, reduce] = [roomForSamples(most), reducerOf(step, twoByTwo, most)];

  return (x, y) => {
    const down = rows[y];
    const across = columns[x];
    let count = 0;
    for (let j = 0; j < down.length; j++) {
      for (let i = 0; i < across.length; i++) {
        load(across[i].index, down[j].index, samples.values, 4 * count);
        samples.weights[count++] = down[j].weight * across[i].weight;
      }
    }
    samples.count = count;
    return reduce(samples);
  };
}
