// Tiles' records merged in float64. Each function takes the images of one layer, or of a cube's six.

import { FORMATS } from '../../../core/formats.ts';
import {
  FIELDS,
  MAGNIFY,
  SHRINK,
  SUM_RADIX,
  sumsCodes,
  TILE,
  type StatsStep,
} from '../../../core/steps/stats.ts';
import type { Image } from '../../../core/texture.ts';
import { meaningOf, scaleOf } from '../../kernels/stats/stats-keys.ts';

/** Where each field starts in a record, in floats. */
function offsetsOf<Name extends string>(fields: readonly Name[]): Record<Name | 'end', number> {
  return Object.fromEntries([...fields, 'end'].map((name, index) => [name, 4 * index])) as Record<
    Name | 'end',
    number
  >;
}

const RANGE = offsetsOf(FIELDS.range);
const SPREAD = offsetsOf(FIELDS.spread);
const WEIGHTED = offsetsOf(FIELDS.weighted);

function floatsOf({ data }: Image): Float32Array {
  return new Float32Array(data.buffer, data.byteOffset, data.length / 4);
}

/** The sum of each channel of each field, over all records of `size` floats. */
export function sumRecords(images: Image[], size: number): Float64Array {
  const sums = new Float64Array(size);
  for (const floats of images.map(floatsOf)) {
    for (let start = 0; start < floats.length; start += size) {
      for (let at = 0; at < size; at++) sums[at] += floats[start + at];
    }
  }
  return sums;
}

/** Over all channels. */
export function nonFiniteTotals(ranges: Image[]): { nan: number; infinite: number } {
  const sums = sumRecords(ranges, RANGE.end);
  const total = (start: number): number => sums.subarray(start, start + 4).reduce((a, b) => a + b);
  return { nan: total(RANGE.nan), infinite: total(RANGE.infinite) };
}

interface Extreme {
  value: number;
  /** Counts texels in row order, layer after layer. */
  index: number;
}

export interface Moments {
  finite: number;
  nan: number;
  infinite: number;
  min: Extreme;
  max: Extreme;
  sum: number;
  /** Of the distances from the mean. */
  squares: number;
}

/** `side` is −1 for a minimum and 1 for a maximum. */
function challenge(best: Extreme, side: number, value: number, index: number): void {
  if (side * value < side * best.value || (value === best.value && index > best.index)) return;
  best.value = value;
  best.index = index;
}

export function mergeMoments(step: StatsStep, ranges: Image[], spreads: Image[], channel: number): Moments {
  const [{ format, width, height }] = step.inputs;
  const columns = Math.ceil(width / TILE.width);
  const exact = sumsCodes(step);
  const meaning = meaningOf(FORMATS[format], step.decodeSrgb, channel);
  const [min, max] = [Infinity, -Infinity].map((value) => ({ value, index: 0 }));
  const total: Moments = { finite: 0, nan: 0, infinite: 0, min, max, sum: 0, squares: 0 };
  // The running mean is kept as a distance from one of the values, so a large mean costs it no precision.
  let [origin, mean, sumHigh, sumLow] = [NaN, 0, 0, 0];

  for (const [layer, range] of ranges.map(floatsOf).entries()) {
    const spread = floatsOf(spreads[layer]);
    for (let tile = 0; tile < range.length / RANGE.end; tile++) {
      const at = tile * RANGE.end + channel;
      const left = (tile % columns) * TILE.width;
      const top = Math.floor(tile / columns) * TILE.height;
      const texels = Math.min(TILE.width, width - left) * Math.min(TILE.height, height - top);
      const count = texels - range[at + RANGE.nan] - range[at + RANGE.infinite];
      total.nan += range[at + RANGE.nan];
      total.infinite += range[at + RANGE.infinite];
      if (count === 0) continue;

      const low = meaning(range[at + RANGE.minHigh] + range[at + RANGE.minLow]);
      const high = meaning(range[at + RANGE.maxHigh] + range[at + RANGE.maxLow]);
      const corner = (layer * height + top) * width + left;
      if (low <= min.value) challenge(min, -1, low, corner + offsetOf(range[at + RANGE.minAt], width));
      if (high >= max.value) challenge(max, 1, high, corner + offsetOf(range[at + RANGE.maxAt], width));

      const span = high - low;
      const rise = span * spread[tile * SPREAD.end + SPREAD.mean + channel];
      if (exact) {
        sumHigh += range[at + RANGE.sumHigh];
        sumLow += range[at + RANGE.sumLow];
      } else if (2 * span <= Math.abs(low + rise)) {
        // Values that lie close together are summed better from their minimum.
        total.sum += count * (low + rise);
      } else {
        total.sum += range[at + RANGE.sumHigh] / SHRINK + range[at + RANGE.sumLow] / MAGNIFY;
      }

      // Chan, Golub and LeVeque's update.
      if (total.finite === 0) origin = low;
      const gap = low - origin + rise - mean;
      const share = count / (total.finite + count);
      const variance = span * span * spread[tile * SPREAD.end + SPREAD.variance + channel];
      total.squares += count * variance + gap * gap * total.finite * share;
      mean += gap * share;
      total.finite += count;
    }
  }
  if (exact) total.sum = (sumHigh * SUM_RADIX + sumLow) / scaleOf(FORMATS[format], channel);
  return total;
}

/** From a tile's corner to a place in it, in an image of this width. */
function offsetOf(place: number, width: number): number {
  return Math.floor(place / TILE.width) * width + (place % TILE.width);
}

export interface Light {
  min: number;
  max: number;
  mean: number;
  logAverage: number;
}

/** Each channel's weighted mean, and the luminance. A figure that nothing had a weight in is not finite. */
export function mergeWeighted(images: Image[]): { means: number[]; light: Light } {
  const sums = sumRecords(images, WEIGHTED.end);
  let [min, max] = [Infinity, -Infinity];
  for (const floats of images.map(floatsOf)) {
    for (let at = 0; at < floats.length; at += WEIGHTED.end) {
      if (floats[at + WEIGHTED.area] === 0) continue;
      min = Math.min(min, floats[at + WEIGHTED.luminance] / SHRINK);
      max = Math.max(max, floats[at + WEIGHTED.luminance + 1] / SHRINK);
    }
  }
  const area = sums[WEIGHTED.area];
  const mean = Math.min(Math.max(sums[WEIGHTED.luminance + 2] / SHRINK / area, min), max);
  return {
    means: [0, 1, 2, 3].map(
      (channel) => sums[WEIGHTED.sum + channel] / SHRINK / sums[WEIGHTED.weight + channel],
    ),
    light: { min, max, mean, logAverage: 2 ** (sums[WEIGHTED.luminance + 3] / area) },
  };
}
