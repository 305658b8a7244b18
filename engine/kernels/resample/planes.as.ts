// A plane holds one 32-bit word for each source texel of a tile, in rows of whole runs.

import { source, word } from '../shared/memory.as';
import { srgbToUnits } from '../shared/srgb-units.as';
import { fieldMask, lowestUnits, zeroUnits } from '../shared/texel.as';
import {
  and,
  forgetVectors,
  greater,
  isEqual,
  loadVec,
  mul,
  or,
  shl,
  shr,
  splat,
  storeVec,
  sub,
  Vec,
  xor,
} from '../shared/vector.as';
import { Format } from '../structs.as.generated';
import { EXACT_BITS } from './separable.as';
import { inWholeRuns, Tile } from './tile.as';

export function planeBytes(tile: Tile): u32 {
  return (inWholeRuns(tile.columns.sourceSize) * tile.rows.sourceSize) << 2;
}

/**
 * The word that starts `offset` bytes into each texel. Returns the bits that differ among them. Reads up to 3 bytes past
 * a texel, for which the host leaves room.
 */
export function gatherWords(tile: Tile, offset: u32, to: usize): u32 {
  const start = tile.columns.offsets;
  const end = start + (inWholeRuns(tile.columns.sourceSize) << 2);
  let inAny: u32 = 0;
  let inAll: u32 = ~0;
  for (let y: u32 = 0; y < tile.rows.sourceSize; y++) {
    const row = source + word(tile.rows.offsets, y) + offset;
    for (let columns = start; columns < end; columns += 16, to += 16) {
      const a = load<u32>(row + load<u32>(columns));
      const b = load<u32>(row + load<u32>(columns, 4));
      const c = load<u32>(row + load<u32>(columns, 8));
      const d = load<u32>(row + load<u32>(columns, 12));
      store<u32>(to, a);
      store<u32>(to, b, 4);
      store<u32>(to, c, 8);
      store<u32>(to, d, 12);
      inAny |= a | b | c | d;
      inAll &= a & b & c & d;
    }
  }
  return inAny ^ inAll;
}

/** `loadUnits`, from the words that hold the channel. */
export function unpackUnits(tile: Tile, format: Format, channel: u32, words: usize, to: usize): void {
  forgetVectors(tile.vectors);
  const shift = format.offsets[channel] & 31;
  const mask = splat(fieldMask(format, channel));
  const zero = splat(zeroUnits(format, channel));
  // The comparison is signed, so it must leave 32-bit units alone.
  const lowest = splat(lowestUnits(format) > 0 ? lowestUnits(format) : i32.MIN_VALUE);
  for (const end = to + planeBytes(tile); to < end; words += 16, to += 16)
    storeVec(to, 0, greater(xor(and(shr(loadVec(words), shift), mask), zero), lowest));
}

/** The light of every fourth byte from `codes` on. */
export function decodeSrgb(tile: Tile, codes: usize, to: usize): void {
  for (const end = to + planeBytes(tile); to < end; codes += 16, to += 16) {
    store<u32>(to, srgbToUnits(load<u8>(codes)));
    store<u32>(to, srgbToUnits(load<u8>(codes, 4)), 4);
    store<u32>(to, srgbToUnits(load<u8>(codes, 8)), 8);
    store<u32>(to, srgbToUnits(load<u8>(codes, 12)), 12);
  }
}

/** Alpha as a weight: what its units have above `zero`. */
export function toCoverage(tile: Tile, units: usize, zero: u32, to: usize): void {
  forgetVectors(tile.vectors);
  const least = splat(zero);
  for (const end = to + planeBytes(tile); to < end; units += 16, to += 16)
    storeVec(to, 0, sub(greater(loadVec(units), least), least));
}

export function multiply(tile: Tile, units: usize, factors: usize): void {
  forgetVectors(tile.vectors);
  for (const end = units + planeBytes(tile); units < end; units += 16, factors += 16)
    storeVec(units, 0, mul(loadVec(units), loadVec(factors)));
}

/**
 * Two u16 for each of some 16-bit units: those, and their complement. So the least keys give a range. Where `coverage`
 * is given and is 0, the keys are the greatest.
 */
export function toRangeKeys(tile: Tile, units: usize, coverage: usize, to: usize): void {
  forgetVectors(tile.vectors);
  const none = splat(0);
  const upper = splat(0xffff_0000);
  const bytes = planeBytes(tile);
  for (let at: u32 = 0; at < bytes; at += 16) {
    const keys = xor(or(loadVec(units + at), shl(loadVec(units + at), 16)), upper);
    storeVec(to + at, 0, coverage ? or(keys, isEqual(loadVec(coverage + at), none)) : keys);
  }
}

function storeAsFloats(to: usize, values: Vec): void {
  if (ASC_FEATURE_SIMD) {
    v128.store(to, f64x2.convert_low_i32x4_s(values));
    v128.store(to, f64x2.convert_low_i32x4_s(v128.shuffle<i64>(values, values, 1, 1)), 16);
  } else {
    for (let lane: u32 = 0; lane < 4; lane++) store<f64>(to + (lane << 3), word(values, lane));
  }
}

/** EXACT_BITS of each word, from `shift` up, as float64. */
export function toFloats(tile: Tile, units: usize, shift: u32, to: usize): void {
  forgetVectors(tile.vectors);
  const mask = splat((1 << min(EXACT_BITS, 32 - shift)) - 1);
  for (const end = units + planeBytes(tile); units < end; units += 16, to += 32)
    inline.always(storeAsFloats(to, and(shr(loadVec(units), shift), mask)));
}
