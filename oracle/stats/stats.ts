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
  type StatsStep,
} from '../../core/steps/stats.ts';
import { FLOAT_ERROR, FLUSH_ERROR, type Expectation } from '../expectation.ts';
import type { Rows } from '../texels.ts';
import { DECODE_ERROR, TREE_ERROR, type Figure } from './record.ts';
import { binCounts, extremesOf, spreadOf, sumsOf, tileReader, type Tile } from './tile.ts';
import { weightedRecord } from './weighted.ts';

function sumFigures(step: StatsStep, { stored, values }: Tile, channel: number): Figure[] {
  if (sumsCodes(step)) {
    const [sum] = sumsOf(stored[channel]);
    const high = Math.floor(sum / SUM_RADIX);
    return [[high], [sum - high * SUM_RADIX]];
  }
  const error = TREE_ERROR + (step.decodeSrgb ? DECODE_ERROR : 0);
  const scaled = ([sum, size]: number[], scale: number): Figure => [scale * sum, scale * error * size];
  return [scaled(sumsOf(values[channel], TINY), SHRINK), scaled(sumsOf(values[channel], 0, TINY), MAGNIFY)];
}

function rangeFigures(step: StatsStep, tile: Tile, channel: number): Figure[] {
  const numbers = tile.stored[channel];
  const { finite, nan, minAt, maxAt } = extremesOf(numbers);
  const parts = (at: number): Figure[] => {
    const stored = finite > 0 ? numbers[at] : 0;
    const high = isFloat(FORMATS[step.inputs[0].format]) ? stored : Math.floor(stored / 65536) * 65536;
    return [[high], [stored - high]];
  };
  const place = (at: number): Figure => [
    finite > 0 ? Math.floor(at / tile.width) * TILE.width + (at % tile.width) : 0,
  ];
  return [
    ...parts(minAt),
    ...parts(maxAt),
    place(minAt),
    place(maxAt),
    ...sumFigures(step, tile, channel),
    [nan],
    [numbers.length - finite - nan],
  ];
}

function spreadFigures(step: StatsStep, tile: Tile, channel: number): Figure[] {
  const numbers = (step.decodeSrgb ? tile.values : tile.stored)[channel];
  const { finite, minAt, maxAt } = extremesOf(numbers);
  const [min, max] = finite > 0 ? [numbers[minAt], numbers[maxAt]] : [0, 0];
  if (min === max) return [[0], [0]];
  // Of each value's share of the way from the minimum to the maximum.
  const [rise, squares] = spreadOf(numbers, min, finite);
  const mean = rise / (max - min);
  const variance = squares / finite / (max - min) ** 2;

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

/** `record[field][channel]` */
function recordOf(step: StatsStep, tile: Tile): Figure[][] {
  if (step.mode === 'weighted') return weightedRecord(step, tile);
  const channels = tile.values.map((values, channel) => {
    if (step.mode === 'histogram') return binCounts(step, values).map((count): Figure => [count]);
    return (step.mode === 'range' ? rangeFigures : spreadFigures)(step, tile, channel);
  });
  return channels[0].map((_, field) => channels.map((figures) => figures[field]));
}

export function expectStats(step: StatsStep, [input]: Rows[]): Expectation {
  const fields = fieldCount(step);
  const tileAt = tileReader(step, input, tileOf(step));
  // Fields are asked for in order, so one record at a time is kept.
  let kept: { column: number; row: number; record: Figure[][] } | undefined;
  return (x, row) => {
    const column = Math.floor(x / fields);
    if (kept?.column !== column || kept.row !== row)
      kept = { column, row, record: recordOf(step, tileAt(column, row)) };
    const field = kept.record[x % fields];
    const channels = [0, 1, 2, 3].map((channel): Figure => field[channel] ?? [0]);
    return { value: channels.map(([value]) => value), margin: channels.map(([, margin = 0]) => margin) };
  };
}
