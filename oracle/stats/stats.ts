import { FORMATS, isFloat } from '../../core/formats.ts';
import {
  fieldCount,
  MAGNIFY,
  SHRINK,
  SUM_RADIX,
  sumsCodes,
  TILE,
  tileOf,
  TINY,
  type Binning,
  type StatsStep,
} from '../../core/steps/stats.ts';
import type { Image } from '../../core/texture.ts';
import { FLOAT_ERROR, FLUSH_ERROR, type Expectation } from '../expectation.ts';
import { one } from '../rounding.ts';
import { srgbToLinear } from '../srgb.ts';
import {
  DECODE_ERROR,
  greatest,
  least,
  sumOf,
  TREE_ERROR,
  type Figure,
  type Sample,
} from './record.ts';
import { weightedRecord } from './weighted.ts';
import { texelReader } from '../texels.ts';

function tileSamples(step: StatsStep, input: Image, column: number, row: number): Sample[] {
  const format = FORMATS[input.format];
  const read = texelReader(input);
  const meaning = (stored: number, channel: number): number =>
    step.decodeSrgb && channel < 3
      ? srgbToLinear(stored / one(format, channel))
      : stored / one(format, channel);
  const { width, height } = tileOf(step);
  const samples: Sample[] = [];
  for (let y = row * height; y < Math.min((row + 1) * height, input.height); y++) {
    for (let x = column * width; x < Math.min((column + 1) * width, input.width); x++) {
      const stored = read(x, y);
      samples.push({ x, y, stored, value: stored.map(meaning) });
    }
  }
  return samples;
}

function sumFigures(step: StatsStep, finite: Sample[], channel: number): Figure[] {
  if (sumsCodes(step)) {
    const sum = sumOf(finite, ({ stored }) => stored[channel]);
    const high = Math.floor(sum / SUM_RADIX);
    return [[high], [sum - high * SUM_RADIX]];
  }
  const values = finite.map(({ value }) => value[channel]);
  const error = TREE_ERROR + (step.decodeSrgb ? DECODE_ERROR : 0);
  const scaledSum = (terms: number[], scale: number): Figure => [
    scale * sumOf(terms, (term) => term),
    scale * error * sumOf(terms, Math.abs),
  ];
  const large = values.filter((value) => Math.abs(value) >= TINY);
  const small = values.filter((value) => Math.abs(value) < TINY);
  return [scaledSum(large, SHRINK), scaledSum(small, MAGNIFY)];
}

function rangeFigures(step: StatsStep, samples: Sample[], channel: number): Figure[] {
  const finite = samples.filter(({ stored }) => Number.isFinite(stored[channel]));
  const nan = samples.filter(({ stored }) => Number.isNaN(stored[channel])).length;
  let [lowest, highest]: (Sample | undefined)[] = [];
  for (const sample of finite) {
    if (!lowest || sample.stored[channel] < lowest.stored[channel]) lowest = sample;
    if (!highest || sample.stored[channel] > highest.stored[channel]) highest = sample;
  }
  const parts = (sample?: Sample): Figure[] => {
    const stored = sample?.stored[channel] ?? 0;
    const high = isFloat(FORMATS[step.inputs[0].format]) ? stored : Math.floor(stored / 65536) * 65536;
    return [[high], [stored - high]];
  };
  const place = (sample?: Sample): Figure => [
    sample ? (sample.y % TILE.height) * TILE.width + (sample.x % TILE.width) : 0,
  ];
  return [
    ...parts(lowest),
    ...parts(highest),
    place(lowest),
    place(highest),
    ...sumFigures(step, finite, channel),
    [nan],
    [samples.length - finite.length - nan],
  ];
}

function spreadFigures(step: StatsStep, samples: Sample[], channel: number): Figure[] {
  const values = samples
    .map(({ stored, value }) => (step.decodeSrgb ? value : stored)[channel])
    .filter(Number.isFinite);
  const [min, max] = values.length > 0 ? [least(values), greatest(values)] : [0, 0];
  if (min === max) return [[0], [0]];
  const shares = values.map((value) => (value - min) / (max - min));
  const mean = sumOf(shares, (share) => share) / shares.length;
  const variance = sumOf(shares, (share) => (share - mean) ** 2) / shares.length;

  // A share is two differences and a division. Decoded operands move it too, on either side of the division.
  const shareError = 6 * FLOAT_ERROR;
  const operandError = (step.decodeSrgb ? (4 * DECODE_ERROR * max) / (max - min) : 0) + 2 ** 30 * FLUSH_ERROR;
  const meanError = (TREE_ERROR + 3 * FLOAT_ERROR + shareError) * mean + operandError;
  // Errors in the shares move the deviation by at most their root mean square. A wrong centre adds its square.
  const deviation = Math.sqrt(variance) + shareError * Math.sqrt(variance + mean ** 2) + operandError;
  const most = (deviation ** 2 + meanError ** 2) * (1 + TREE_ERROR + 6 * FLOAT_ERROR);
  return [
    [mean, meanError],
    [variance, most - variance],
  ];
}

function histogramFigures({ edges, cutoff }: Binning, samples: Sample[], channel: number): Figure[] {
  const values = samples.map(({ value }) => value[channel]).filter(Number.isFinite);
  const last = edges.length - 1;
  const counts = Array.from({ length: edges.length + 1 }, () => 0);
  for (const value of values) {
    const above = edges.findIndex((edge, index) => (index === last ? value <= edge : value < edge));
    counts[above < 0 ? edges.length : above]++;
  }
  return [...counts, values.filter((value) => value >= cutoff).length].map((count) => [count]);
}

/** `record[field][channel]` */
function recordOf(step: StatsStep, samples: Sample[]): Figure[][] {
  if (step.mode === 'weighted') return weightedRecord(step, samples);
  const channels = samples[0].stored.map((_, channel) => {
    if (step.mode === 'histogram') return histogramFigures(step, samples, channel);
    return (step.mode === 'range' ? rangeFigures : spreadFigures)(step, samples, channel);
  });
  return channels[0].map((_, field) => channels.map((figures) => figures[field]));
}

export function expectStats(step: StatsStep, [input]: Image[]): Expectation {
  const fields = fieldCount(step);
  // Fields are asked for in order, so one record at a time is kept.
  let kept: { column: number; row: number; record: Figure[][] } | undefined;
  return (x, row) => {
    const column = Math.floor(x / fields);
    if (kept?.column !== column || kept.row !== row)
      kept = { column, row, record: recordOf(step, tileSamples(step, input, column, row)) };
    const field = kept.record[x % fields];
    const channels = [0, 1, 2, 3].map((channel): Figure => field[channel] ?? [0]);
    return { value: channels.map(([value]) => value), margin: channels.map(([, margin = 0]) => margin) };
  };
}
