// Gives each of a line's texels its index in the palette.

import { choose, lanesOf, sumOf, sums } from '../../shared/lanes.as';
import {
  add,
  and,
  dotHalves,
  halvesXy,
  halvesZw,
  lesser,
  loadVec,
  shl,
  shr,
  splat,
  storeVec,
  sub,
  Vec,
  w,
} from '../../shared/vector.as';
import { NO_KEY, PENALTY } from '../../structs.as.generated';
import { interpolate, line, roundingMisses, widened } from './line.as';
import { ROWS } from './moments.as';

/** A word for each texel. */
export const INDICES = memory.data(64, 16);

export function dotRow(row: u32, xy: Vec, zw: Vec): Vec {
  return add(dotHalves(loadVec(ROWS, row), xy), dotHalves(loadVec(ROWS + 64, row), zw));
}

/** Returns the errors. */
function keepRow(row: u32, keys: Vec, texels: u32): Vec {
  const lanes = lanesOf(texels >> (4 * row));
  storeVec(INDICES, row, choose(loadVec(INDICES, row), and(keys, splat(31)), lanes));
  return and(shr(keys, 6), lanes);
}

/** Each texel's nearest entry, of those whose alpha is from `least` to `most`. A key is a distance above an index. */
function nearestEntries(first: Vec, second: Vec, texels: u32, least: i32, most: i32): i32 {
  let keys0 = splat(NO_KEY);
  let keys1 = keys0;
  let keys2 = keys0;
  let keys3 = keys0;
  for (let index = 0; index <= line.lastIndex; index++) {
    const entry = inline.always(interpolate(first, second, index));
    const penalty = select<i32>(PENALTY << 6, 0, <u32>(w(entry) - least) > <u32>(most - least));
    const halves = add(shl(dotHalves(entry, entry), 1), inline.always(roundingMisses(first, second, index)));
    const base = add(shl(sums(halves), 5), splat(penalty + index));
    const xy = halvesXy(shl(entry, 7));
    const zw = halvesZw(shl(entry, 7));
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
