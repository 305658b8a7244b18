// The weighted mean of float texels, in float32 and in the order of the GPU kernel.

import { coverageOf, loadFloat, setValue, storeFloats } from '../shared/floats.as';
import { Format, ResampleParams } from '../structs.as.generated';
import { resampleTile, unpackedRow } from './resample.as';
import { forEachTile, tapAt, Tile } from './tile.as';

// What `sum` finds: the total, the least term and the greatest of each channel, then the weights' sum.
const TOTAL: usize = 0;
const LOW: usize = 16;
const HIGH: usize = 32;
const WEIGHT: usize = 48;

const PLAIN = memory.data(64, 16);
const WEIGHTED = memory.data(64, 16);

function ofChannel(start: usize, channel: u32): f32 {
  return load<f32>(start + (channel << 2));
}

function unpack(format: Format, _options: ResampleParams, texel: usize, into: usize): void {
  for (let channel: u32 = 0; channel < format.channels; channel++) {
    store<f32>(into + (channel << 2), loadFloat(format, texel, channel));
  }
}

function weightOf(tapWeight: i32, scale: f32, byAlpha: bool, texel: usize): f32 {
  const weight = <f32>tapWeight * scale;
  return byAlpha ? weight * inline.always(coverageOf(load<f32>(texel, 12))) : weight;
}

function sumChannel(
  tile: Tile,
  columns: usize,
  rows: usize,
  scale: f32,
  byAlpha: bool,
  channel: u32,
  into: usize,
): void {
  let total: f32 = 0;
  let weights: f32 = 0;
  let low = f32.MAX_VALUE;
  let high = -f32.MAX_VALUE;
  for (let j: u32 = 0; j < tile.rows.tapCount; j++) {
    const row = tapAt(rows, j);
    for (let i: u32 = 0; i < tile.columns.tapCount; i++) {
      const column = tapAt(columns, i);
      const texel = unpackedRow(tile, row.index) + (column.index << 4);
      const weight = weightOf(row.weight * column.weight, scale, byAlpha, texel);
      if (weight === 0) continue;
      const value = ofChannel(texel, channel);
      total += weight * value;
      weights += weight;
      low = min(low, value);
      high = max(high, value);
    }
  }
  store<f32>(into + (channel << 2), total, TOTAL);
  store<f32>(into + (channel << 2), low, LOW);
  store<f32>(into + (channel << 2), high, HIGH);
  store<f32>(into, weights, WEIGHT);
}

/** Floats as i32 of the same order, and back. The quick minimum of float lanes cannot tell −0 from 0. */
function ordered(bits: v128): v128 {
  return v128.xor(bits, i32x4.shr_u(i32x4.shr_s(bits, 31), 1));
}

/** `sumChannel` in each lane. A NaN may reach only one end of the range, but it reaches the total. */
function sumLanes(tile: Tile, columns: usize, rows: usize, scale: f32, byAlpha: bool, into: usize): void {
  const count = tile.columns.tapCount;
  let total = f32x4.splat(0);
  let weights: f32 = 0;
  let low = ordered(f32x4.splat(f32.MAX_VALUE));
  let high = ordered(f32x4.splat(-f32.MAX_VALUE));
  for (let j: u32 = 0; j < tile.rows.tapCount; j++) {
    const rowWeight = tapAt(rows, j).weight;
    const row = unpackedRow(tile, tapAt(rows, j).index);
    for (let i: u32 = 0; i < count; i++) {
      const column = tapAt(columns, i);
      const texel = row + (column.index << 4);
      const tapWeight = rowWeight * column.weight;
      const weight = inline.always(weightOf(tapWeight, scale, byAlpha, texel));
      if (weight === 0) continue;
      const values = v128.load(texel);
      const keys = inline.always(ordered(values));
      total = f32x4.add(total, f32x4.mul(f32x4.splat(weight), values));
      weights += weight;
      low = i32x4.min_s(low, keys);
      high = i32x4.max_s(high, keys);
    }
  }
  v128.store(into, total, TOTAL);
  v128.store(into, ordered(low), LOW);
  v128.store(into, ordered(high), HIGH);
  store<f32>(into, weights, WEIGHT);
}

/** Where weights ring, partial sums can pass the result, so they are kept at a quarter of their size. */
function headroomOf(options: ResampleParams): f32 {
  return options.rings ? 0.25 : 1;
}

function sum(options: ResampleParams, tile: Tile, columns: usize, rows: usize, byAlpha: bool): void {
  const scale = options.levels[0].inverseTotal * headroomOf(options);
  const into = byAlpha ? WEIGHTED : PLAIN;
  if (ASC_FEATURE_SIMD) {
    sumLanes(tile, columns, rows, scale, byAlpha, into);
  } else {
    for (let channel: u32 = 0; channel < options.dest.channels; channel++)
      sumChannel(tile, columns, rows, scale, byAlpha, channel, into);
  }
}

function alphaIsUneven(tile: Tile, columns: usize, rows: usize): bool {
  if (ofChannel(PLAIN + LOW, 3) === ofChannel(PLAIN + HIGH, 3)) return false;
  let first: f32 = -1;
  for (let j: u32 = 0; j < tile.rows.tapCount; j++) {
    const row = unpackedRow(tile, tapAt(rows, j).index);
    for (let i: u32 = 0; i < tile.columns.tapCount; i++) {
      if (tapAt(rows, j).weight * tapAt(columns, i).weight === 0) continue;
      const alpha = coverageOf(load<f32>(row + (tapAt(columns, i).index << 4), 12));
      if (first >= 0 && alpha !== first) return true;
      first = alpha;
    }
  }
  return false;
}

function meanOf(options: ResampleParams, channel: u32, uneven: bool): f32 {
  let low = -f32.MAX_VALUE;
  let high = f32.MAX_VALUE;
  if (uneven) {
    low = ofChannel(WEIGHTED + LOW, channel);
    high = ofChannel(WEIGHTED + HIGH, channel);
    const total = ofChannel(WEIGHTED + TOTAL, channel);
    const weight = load<f32>(WEIGHTED + WEIGHT);
    if (weight > 0) return isFinite(low) && isFinite(high) ? min(max(total / weight, low), high) : total;
  }
  const plainTotal = ofChannel(PLAIN + TOTAL, channel);
  const plainLow = ofChannel(PLAIN + LOW, channel);
  const plainHigh = ofChannel(PLAIN + HIGH, channel);
  if (!isFinite(plainLow) || !isFinite(plainHigh)) return plainTotal;
  let mean = plainTotal / headroomOf(options);
  // Holding the mean to its terms' range keeps a constant image constant.
  if (!options.rings || plainLow === plainHigh) mean = min(max(mean, plainLow), plainHigh);
  return min(max(mean, plainLow >= 0 ? max<f32>(low, 0) : low), high);
}

function reduce(options: ResampleParams, tile: Tile, columns: usize, rows: usize, out: usize): void {
  sum(options, tile, columns, rows, false);
  const uneven = options.alphaWeighted !== 0 && alphaIsUneven(tile, columns, rows);
  if (uneven) sum(options, tile, columns, rows, true);
  for (let channel: u32 = 0; channel < options.dest.channels; channel++) {
    setValue(channel, meanOf(options, channel, uneven && channel < 3));
  }
  storeFloats(options.dest, out, 0);
}

export function resampleFloats(): void {
  forEachTile((options, tile) => resampleTile(options, tile, unpack, reduce));
}
