// A line is two endpoints and the palette between them, for some texels and channels of a block. This gives each
// texel its index in the palette. indices.wgsl describes the fields.

import { choose, lanesOf, sumOf, sums } from '../../shared/lanes.as';
import {
  add,
  and,
  dotHalves,
  halvesXy,
  halvesZw,
  lesser,
  loadVec,
  mul,
  shl,
  shr,
  splat,
  storeVec,
  sub,
  Vec,
  vec4,
  w,
} from '../../shared/vector.as';
import { NO_KEY, PENALTY } from '../../structs.as.generated';
import { ROWS } from './moments.as';

@unmanaged
class Line {
  largestCodes!: Vec;
  /** 256 times the factor that repeats a code's bits. */
  widening!: Vec;
  texels!: u32;
  pBits!: u32;
  lastIndex!: i32;
  weightBits!: i32;
  /** 256 times the weight of one index. */
  weightStep!: i32;
  high!: u32;
  lowMost!: i32;
  highLeast!: i32;
}

/** The line that is being worked on. */
export const line = changetype<Line>(memory.data(offsetof<Line>(), 16));
/** A word for each texel. */
export const INDICES = memory.data(64, 16);

function wideningOf(bits: u32): i32 {
  return ((1 << bits) + 1) << (16 - 2 * bits);
}

export function setBits(channels: u32, bits: u32, greenBits: u32 = bits): void {
  line.largestCodes = and(
    sub(vec4(1 << bits, 1 << greenBits, 1 << bits, 1 << bits), splat(1)),
    lanesOf(channels),
  );
  line.widening = vec4(wideningOf(bits), wideningOf(greenBits), wideningOf(bits), wideningOf(bits));
}

export function setPalette(lastIndex: i32, weightBits: i32): void {
  line.lastIndex = lastIndex;
  line.weightBits = weightBits;
  line.weightStep = (256 << weightBits) / lastIndex;
}

export function setSides(high: u32, lowMost: i32, highLeast: i32): void {
  line.high = high;
  line.lowMost = lowMost;
  line.highLeast = highLeast;
}

/** A code's bits, repeated to fill eight. */
export function widened(codes: Vec): Vec {
  return shr(mul(codes, line.widening), 8);
}

export function interpolate(first: Vec, second: Vec, index: i32): Vec {
  const weight = splat((index * line.weightStep + 128) >> 8);
  const half = splat(1 << (line.weightBits - 1));
  return add(first, shr(add(mul(sub(second, first), weight), half), line.weightBits));
}

export function dotRow(row: u32, xy: Vec, zw: Vec): Vec {
  return add(dotHalves(loadVec(ROWS, row), xy), dotHalves(loadVec(ROWS + 64, row), zw));
}

/** Returns the errors. */
function keepRow(row: u32, keys: Vec, texels: u32): Vec {
  const lanes = lanesOf(texels >> (4 * row));
  storeVec(INDICES, row, choose(loadVec(INDICES, row), and(keys, splat(15)), lanes));
  return and(shr(keys, 4), lanes);
}

/** Each texel's nearest entry, of those whose alpha is from `least` to `most`. A key is a distance above an index. */
function nearestEntries(first: Vec, second: Vec, texels: u32, least: i32, most: i32): i32 {
  let keys0 = splat(NO_KEY);
  let keys1 = keys0;
  let keys2 = keys0;
  let keys3 = keys0;
  for (let index = 0; index <= line.lastIndex; index++) {
    const entry = interpolate(first, second, index);
    const penalty = select<i32>(PENALTY << 4, 0, <u32>(w(entry) - least) > <u32>(most - least));
    const base = add(shl(sums(dotHalves(entry, entry)), 4), splat(penalty + index));
    const xy = halvesXy(shl(entry, 5));
    const zw = halvesZw(shl(entry, 5));
    keys0 = lesser(keys0, sub(base, dotRow(0, xy, zw)));
    keys1 = lesser(keys1, sub(base, dotRow(1, xy, zw)));
    keys2 = lesser(keys2, sub(base, dotRow(2, xy, zw)));
    keys3 = lesser(keys3, sub(base, dotRow(3, xy, zw)));
  }
  const upper = add(keepRow(0, keys0, texels), keepRow(1, keys1, texels));
  return sumOf(add(upper, add(keepRow(2, keys2, texels), keepRow(3, keys3, texels))));
}

/** Writes the `INDICES` of the line's texels. The error lacks the sum of their own squares, which no choice changes. */
export function chooseIndices(firstCodes: Vec, secondCodes: Vec): i32 {
  const first = widened(firstCodes);
  const second = widened(secondCodes);
  const high = line.texels & line.high;
  const low = line.texels ^ high;
  return (
    (low ? nearestEntries(first, second, low, 0, line.lowMost) : 0) +
    (high ? nearestEntries(first, second, high, line.highLeast, 255) : 0)
  );
}
