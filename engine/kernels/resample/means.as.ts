// From a tile's sums to its texels. Each array has an entry for each output texel, and room for TILE_TEXELS.

import { choose, clamp } from '../shared/lanes.as';
import { unitsToSrgb } from '../shared/srgb-units.as';
import {
  and,
  forgetVectors,
  isBelow,
  loadVec,
  or,
  shl,
  shr,
  splat,
  storeVec,
  Vec,
  xor,
} from '../shared/vector.as';
import { Tile } from './tile.as';

export function texelCount(tile: Tile): u32 {
  return tile.columns.size * tile.rows.size;
}

/** How sums become a channel's units. */
@unmanaged
export class Rounding {
  /** Ties go to even. sRGB colour is rounded down instead: its table does the rounding. */
  down: bool;
  lowest: u32;
  highest: u32;
}

function roundedPair(sums: v128, total: f64, down: bool): v128 {
  const means = f64x2.div(sums, f64x2.splat(total));
  // Adding 1.5 · 2⁵² rounds to the nearest whole number, and leaves that in the low word.
  return f64x2.add(down ? f64x2.floor(means) : means, f64x2.splat(0x18_0000_0000_0000));
}

/** Of exact float64 sums. Their quotients never round across a whole number, nor onto a tie. */
export function floatMeans(tile: Tile, sums: usize, total: f64, rounding: Rounding, means: usize): void {
  const down = rounding.down;
  const end = means + (texelCount(tile) << 2);
  if (ASC_FEATURE_SIMD) {
    const lowest = splat(rounding.lowest);
    const highest = splat(rounding.highest);
    for (; means < end; sums += 32, means += 16) {
      const first = inline.always(roundedPair(v128.load(sums), total, down));
      const second = inline.always(roundedPair(v128.load(sums, 16), total, down));
      v128.store(means, clamp(v128.shuffle<i32>(first, second, 0, 2, 4, 6), lowest, highest));
    }
  } else {
    for (; means < end; sums += 8, means += 4)
      store<u32>(means, meanOf(<i64>load<f64>(sums), <i64>total, rounding));
  }
}

function meanOf(signedSum: i64, total: i64, rounding: Rounding): u32 {
  const sum = max<i64>(signedSum, 0);
  let mean = sum / total;
  if (!rounding.down) mean += <i64>(2 * (sum - mean * total) + (mean & 1) > total);
  return <u32>min<i64>(max<i64>(mean, rounding.lowest), rounding.highest);
}

/** Of i64 sums and totals. Where a total is not above 0, the mean stays as it is. */
export function wideMeans(tile: Tile, sums: usize, totals: usize, rounding: Rounding, means: usize): void {
  for (const end = means + (texelCount(tile) << 2); means < end; sums += 8, totals += 8, means += 4) {
    if (load<i64>(totals) > 0) store<u32>(means, meanOf(load<i64>(sums), load<i64>(totals), rounding));
  }
}

export function encodeSrgb(tile: Tile, means: usize): void {
  for (const end = means + (texelCount(tile) << 2); means < end; means += 4)
    store<u32>(means, unitsToSrgb(load<u32>(means)));
}

function lowOf(ranges: Vec): Vec {
  return and(ranges, splat(0xffff));
}

function highOf(ranges: Vec): Vec {
  return xor(lowOf(shr(ranges, 16)), splat(0xffff));
}

/** Holds each mean to its range, where alpha has more than one value. A range is the least of `toRangeKeys`. */
export function holdToRanges(tile: Tile, ranges: usize, alphaRanges: usize, means: usize): void {
  forgetVectors(tile.vectors);
  const bytes = texelCount(tile) << 2;
  for (let at: u32 = 0; at < bytes; at += 16) {
    const mean = loadVec(means + at);
    const held = clamp(mean, lowOf(loadVec(ranges + at)), highOf(loadVec(ranges + at)));
    const uneven = isBelow(lowOf(loadVec(alphaRanges + at)), highOf(loadVec(alphaRanges + at)));
    storeVec(means + at, 0, choose(mean, held, uneven));
  }
}

export function fillWords(tile: Tile, value: u32, words: usize): void {
  forgetVectors(tile.vectors);
  const values = splat(value);
  for (const end = words + (texelCount(tile) << 2); words < end; words += 16) storeVec(words, 0, values);
}

/** Adds a channel's units to the words, as the field that starts at bit `shift`. */
export function packField(tile: Tile, units: usize, zeroUnits: u32, shift: u32, words: usize): void {
  forgetVectors(tile.vectors);
  const zero = splat(zeroUnits);
  for (const end = words + (texelCount(tile) << 2); words < end; units += 16, words += 16)
    storeVec(words, 0, or(loadVec(words), shl(xor(loadVec(units), zero), shift)));
}

/** Stores each word, or as much of it as fits, `offset` bytes into its texel. */
export function scatterWords(tile: Tile, words: usize, texelBytes: u32, offset: u32): void {
  for (let y: u32 = 0; y < tile.rows.size; y++) {
    let out = tile.out + y * tile.outPitch + offset;
    for (const end = words + (tile.columns.size << 2); words < end; words += 4, out += texelBytes) {
      if (texelBytes >= 4) store<u32>(out, load<u32>(words));
      else if (texelBytes === 2) store<u16>(out, load<u32>(words));
      else store<u8>(out, load<u32>(words));
    }
  }
}
