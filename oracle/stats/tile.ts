// A tile of a stats step's input, and the plain sums that records and figures take over it.

import { FORMATS } from '../../core/formats.ts';
import type { Binning, StatsStep } from '../../core/steps/stats.ts';
import type { Size } from '../../core/texture.ts';
import { one } from '../rounding.ts';
import { lightOfCodes } from '../srgb.ts';
import { texelLoader, type Rows } from '../texels.ts';

/** Each channel's texels, in row order. `stored` is codes or floats, and `values` what they mean. */
export interface Tile {
  left: number;
  top: number;
  width: number;
  stored: Float64Array[];
  values: Float64Array[];
}

/** Gives the tile at a column and row of tiles, over the one before. */
export function tileReader(
  { decodeSrgb }: StatsStep,
  input: Rows,
  size: Size,
): (column: number, row: number) => Tile {
  const format = FORMATS[input.format];
  const load = texelLoader(input);
  const most = Math.min(size.width, input.width) * Math.min(size.height, input.height);
  const texels = new Float64Array(4 * most);
  const room = [0, 1].map(() => format.bits.map(() => new Float64Array(most)));
  return (column, row) => {
    const [left, top] = [column * size.width, row * size.height];
    const [width, height] = [
      Math.min(size.width, input.width - left),
      Math.min(size.height, input.height - top),
    ];
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) load(left + x, top + y, texels, 4 * (y * width + x));
    }
    const [stored, values] = room.map((channels) => channels.map((all) => all.subarray(0, width * height)));
    for (let c = 0; c < format.channels; c++) {
      const full = one(format, c);
      separate(texels, c, full, decodeSrgb && c < 3 ? lightOfCodes(full) : undefined, stored[c], values[c]);
    }
    return { left, top, width, stored, values };
  };
}

function separate(
  texels: Float64Array,
  channel: number,
  full: number,
  light: Float64Array | undefined,
  stored: Float64Array,
  values: Float64Array,
): void {
  for (let i = 0; i < stored.length; i++) {
    stored[i] = texels[4 * i + channel];
    values[i] = light ? light[stored[i]] : stored[i] / full;
  }
}

export interface Extremes {
  finite: number;
  nan: number;
  /** The index of the first least finite number, and of the first greatest. −1 if there is none. */
  minAt: number;
  maxAt: number;
}

export function extremesOf(numbers: Float64Array): Extremes {
  let [finite, nan, minAt, maxAt, min, max] = [0, 0, -1, -1, Infinity, -Infinity];
  for (let i = 0; i < numbers.length; i++) {
    const number = numbers[i];
    if (Number.isNaN(number)) nan++;
    if (!Number.isFinite(number)) continue;
    finite++;
    if (number < min) [min, minAt] = [number, i];
    if (number > max) [max, maxAt] = [number, i];
  }
  return { finite, nan, minAt, maxAt };
}

/** Σ x and Σ|x|, over the numbers with `least` ≤ |x| < `limit`. */
export function sumsOf(numbers: Float64Array, least = 0, limit = Infinity): [sum: number, size: number] {
  let [sum, size] = [0, 0];
  for (let i = 0; i < numbers.length; i++) {
    const magnitude = Math.abs(numbers[i]);
    if (!(magnitude >= least && magnitude < limit)) continue;
    sum += numbers[i];
    size += magnitude;
  }
  return [sum, size];
}

/** Over the `count` finite numbers: their mean distance above `origin`, and the sum of their squared distances from their mean. */
export function spreadOf(
  numbers: Float64Array,
  origin: number,
  count: number,
): [rise: number, squares: number] {
  let [rise, squares] = [0, 0];
  for (let i = 0; i < numbers.length; i++) if (Number.isFinite(numbers[i])) rise += numbers[i] - origin;
  rise /= count;
  for (let i = 0; i < numbers.length; i++) {
    const distance = numbers[i] - origin - rise;
    if (Number.isFinite(distance)) squares += distance * distance;
  }
  return [rise, squares];
}

/** How many of the rising edges a value has passed. The last is passed only by a greater value. */
function edgesPassed(edges: number[], value: number): number {
  if (value > edges[edges.length - 1]) return edges.length;
  let [least, most] = [0, edges.length - 1];
  while (least < most) {
    const middle = (least + most) >> 1;
    if (value < edges[middle]) most = middle;
    else least = middle + 1;
  }
  return least;
}

/** How many finite values lie under the first edge, in each bin, over the last edge, and from the cutoff up. */
export function binCounts({ edges, cutoff }: Binning, values: Float64Array): number[] {
  const counts = new Int32Array(edges.length + 2);
  let bin = 1;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (!Number.isFinite(value)) continue;
    // Neighbours often share a bin.
    if (!(bin > 0 && bin < edges.length && edges[bin - 1] <= value && value < edges[bin]))
      bin = edgesPassed(edges, value);
    counts[bin]++;
    if (value >= cutoff) counts[edges.length + 1]++;
  }
  return [...counts];
}
