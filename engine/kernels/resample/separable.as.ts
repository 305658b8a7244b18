// Sums of whole numbers, and minima, are the same in any order. So they are taken down the columns of a tile and then
// along its rows, which takes 36 taps a texel to halve with a radius of 3, and not 144. Each of the two steps writes
// its result transposed, so both are the same loop.

import { Axis, inWholeRuns, RUN, TAP_BYTES, tapAt, Tile } from './tile.as';

/** Weights add up to at most 2³⁰, or to 2²⁸ where they ring. So float64 sums of whole numbers this long are exact. */
export const EXACT_BITS: u32 = 22;

function storeApart(at: usize, pitch: u32, pair: v128): void {
  v128.store64_lane(at, pair, 0);
  v128.store64_lane(at + pitch, pair, 1);
}

/** The weighted sums of RUN neighbouring float64, across the lines that the taps name. */
function sumRun(taps: usize, end: usize, from: usize, pitch: u32, to: usize, toPitch: u32): void {
  if (ASC_FEATURE_SIMD) {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    do {
      const at = from + tapAt(taps, 0).index * pitch;
      const weight = f64x2.splat(tapAt(taps, 0).floatWeight);
      a = f64x2.add(a, f64x2.mul(weight, v128.load(at)));
      b = f64x2.add(b, f64x2.mul(weight, v128.load(at, 16)));
      c = f64x2.add(c, f64x2.mul(weight, v128.load(at, 32)));
      d = f64x2.add(d, f64x2.mul(weight, v128.load(at, 48)));
    } while ((taps += TAP_BYTES) < end);
    inline.always(storeApart(to, toPitch, a));
    inline.always(storeApart(to + 2 * toPitch, toPitch, b));
    inline.always(storeApart(to + 4 * toPitch, toPitch, c));
    inline.always(storeApart(to + 6 * toPitch, toPitch, d));
  } else {
    for (let lane: u32 = 0; lane < RUN; lane++) {
      let sum: f64 = 0;
      for (let tap = taps; tap < end; tap += TAP_BYTES)
        sum += tapAt(tap, 0).floatWeight * load<f64>(from + tapAt(tap, 0).index * pitch + (lane << 3));
      store<f64>(to + lane * toPitch, sum);
    }
  }
}

/** From lines of `length` float64 to `length` lines of `toLength`. */
function sumAcross(axis: Axis, from: usize, length: u32, to: usize, toLength: u32): void {
  const first = axis.taps;
  const last = axis.tapsOf(axis.size);
  const step = axis.tapCount * TAP_BYTES;
  for (let along: u32 = 0; along < length; along += RUN) {
    const run = from + (along << 3);
    for (let taps = first, out = to + ((along * toLength) << 3); taps < last; taps += step, out += 8)
      inline.always(sumRun(taps, taps + step, run, length << 3, out, toLength << 3));
  }
}

/** The weighted sum for each texel of the tile, from a plane of float64. */
export function sumTile(tile: Tile, values: usize, sums: usize): void {
  const width = inWholeRuns(tile.columns.sourceSize);
  const height = inWholeRuns(tile.rows.size);
  // What was left in the rest of a run could be denormal, which is slow.
  if (height > tile.rows.size) memory.fill(tile.between, 0, (width * height) << 3);
  sumAcross(tile.rows, values, width, tile.between, height);
  sumAcross(tile.columns, tile.between, height, sums, tile.columns.size);
}

function storeWordsApart(at: usize, pitch: u32, words: v128): void {
  v128.store32_lane(at, words, 0);
  v128.store32_lane(at + pitch, words, 1);
  v128.store32_lane(at + 2 * pitch, words, 2);
  v128.store32_lane(at + 3 * pitch, words, 3);
}

/** The least of each u16 in RUN neighbouring words, across the lines whose taps have a weight. */
function leastRun(taps: usize, end: usize, from: usize, pitch: u32, to: usize, toPitch: u32): void {
  if (ASC_FEATURE_SIMD) {
    let a = i16x8.splat(-1);
    let b = a;
    do {
      if (tapAt(taps, 0).weight === 0) continue;
      const at = from + tapAt(taps, 0).index * pitch;
      a = i16x8.min_u(a, v128.load(at));
      b = i16x8.min_u(b, v128.load(at, 16));
    } while ((taps += TAP_BYTES) < end);
    inline.always(storeWordsApart(to, toPitch, a));
    inline.always(storeWordsApart(to + 4 * toPitch, toPitch, b));
  } else {
    for (let half: u32 = 0; half < 2 * RUN; half++) {
      let least: u32 = 0xffff;
      for (let tap = taps; tap < end; tap += TAP_BYTES) {
        if (tapAt(tap, 0).weight !== 0)
          least = min<u32>(least, load<u16>(from + tapAt(tap, 0).index * pitch + (half << 1)));
      }
      store<u16>(to + (half >> 1) * toPitch + ((half & 1) << 1), least);
    }
  }
}

function leastAcross(axis: Axis, from: usize, length: u32, to: usize, toLength: u32): void {
  const first = axis.taps;
  const last = axis.tapsOf(axis.size);
  const step = axis.tapCount * TAP_BYTES;
  for (let along: u32 = 0; along < length; along += RUN) {
    const run = from + (along << 2);
    for (let taps = first, out = to + ((along * toLength) << 2); taps < last; taps += step, out += 4)
      inline.always(leastRun(taps, taps + step, run, length << 2, out, toLength << 2));
  }
}

/** For each texel of the tile, the least of each of the two u16 that its source texels have in a plane. */
export function leastInTile(tile: Tile, keys: usize, least: usize): void {
  const height = inWholeRuns(tile.rows.size);
  leastAcross(tile.rows, keys, inWholeRuns(tile.columns.sourceSize), tile.between, height);
  leastAcross(tile.columns, tile.between, height, least, tile.columns.size);
}
