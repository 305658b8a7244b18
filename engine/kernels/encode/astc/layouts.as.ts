// The moments of a layout's subsets, and the ranking of layouts by what lines through their texels leave over.

import { lanesOf } from '../../shared/lanes.as';
import { lookUp, word } from '../../shared/memory.as';
import {
  add,
  dotHalves,
  lesser,
  loadVec,
  or,
  shl,
  shr,
  splat,
  storeVec,
  sub,
  Vec,
  x,
  yzwx,
  zwxy,
} from '../../shared/vector.as';
import { AstcFamily, LARGEST_KEYED, NUMBER_BITS, ONE_PLANE, WHOLE } from '../../structs.as.generated';
import { forgetAllVectors, TEXELS } from '../block.as';
import { ACROSS, bitLength, errorOfCovariance, NEXT, OWN, setCovariance, SUMS } from '../lines/covariance.as';
import { clearRanking, rank } from '../lines/ranking.as';
import { INSIDE_MASK, maskOf, maskWords, opaque, patternWords } from './candidate.as';
import { tables } from './tables.as';

/** Four vectors of moments and one of the count: of each subset, and then of the whole block. */
const SUBSET_MOMENTS = memory.data(4 * 80, 16);
const COUNT: u32 = 4;

export let keyShift: i32 = 0;

/** So that twice this error fits a key. */
export function scaleKeysTo(error: i32): void {
  keyShift = max(bitLength(error) - 15, 0);
}

export function keysOf(errors: Vec, numbers: Vec): Vec {
  return or(shl(lesser(shr(errors, keyShift), splat(LARGEST_KEYED)), NUMBER_BITS), numbers);
}

export function numberOf(key: i32): u32 {
  return key & ((1 << NUMBER_BITS) - 1);
}

export function momentOf(subset: u32, which: u32): Vec {
  return loadVec(SUBSET_MOMENTS + 80 * subset, which);
}

export function countOf(subset: u32): i32 {
  return word(SUBSET_MOMENTS + 80 * subset, 4 * COUNT);
}

/** `mask` is a place in the table, or 0 for every texel. */
export function takeMomentsIn(subset: u32, mask: u32): void {
  let sums = splat(0);
  let own = sums;
  let next = sums;
  let across = sums;
  let count = 0;
  for (let at: u32 = 0; at < maskWords; at++) {
    let left = word(INSIDE_MASK, at) & (mask ? lookUp(mask + at) : ~0);
    for (count += popcnt(left); left !== 0; left &= left - 1) {
      const codes = loadVec(TEXELS, 32 * at + ctz(left));
      sums = add(sums, codes);
      own = add(own, dotHalves(codes, codes));
      next = add(next, dotHalves(codes, yzwx(codes)));
      across = add(across, dotHalves(codes, zwxy(codes)));
    }
  }
  const into = SUBSET_MOMENTS + 80 * subset;
  storeVec(into, SUMS, sums);
  storeVec(into, OWN, own);
  storeVec(into, NEXT, next);
  storeVec(into, ACROSS, across);
  storeVec(into, COUNT, splat(count));
}

/** The first subset has what the others leave of the whole. */
export function takeMoments(subsets: u32, pattern: u32): void {
  for (let subset: u32 = 1; subset < subsets; subset++) takeMomentsIn(subset, maskOf(pattern, subset));
  for (let which: u32 = 0; which <= COUNT; which++) {
    let rest = momentOf(WHOLE, which);
    for (let subset: u32 = 1; subset < subsets; subset++) rest = sub(rest, momentOf(subset, which));
    storeVec(SUBSET_MOMENTS, which, rest);
  }
}

export function takeCovariance(subset: u32, channels: Vec): void {
  const own = momentOf(subset, OWN);
  const next = momentOf(subset, NEXT);
  const across = momentOf(subset, ACROSS);
  inline.always(setCovariance(countOf(subset), momentOf(subset, SUMS), own, next, across, channels));
}

/** A layout's number is its lone channel, or the place of its pattern among those of so many subsets. */
export function patternOf(family: AstcFamily, number: u32): u32 {
  return tables().patterns[family.subsets / 3] + number * patternWords(family.subsets);
}

export function loneChannelOf(family: AstcFamily, number: u32): u32 {
  return family.planes === 2 ? number : ONE_PLANE;
}

export function rankLayouts(ranking: usize, family: AstcFamily): void {
  const count: u32 = family.planes === 2 ? 4 - u32(opaque) : family.ranked;
  clearRanking(ranking);
  for (let number: u32 = 0; number < count; number++) {
    forgetAllVectors();
    takeMoments(family.subsets, patternOf(family, number));
    let error = 0;
    for (let subset: u32 = 0; subset < family.subsets; subset++) {
      inline.always(takeCovariance(subset, lanesOf(~(1 << loneChannelOf(family, number)))));
      error += inline.always(errorOfCovariance(countOf(subset), 2 + family.planes));
    }
    rank(ranking, x(keysOf(splat(error), splat(number))));
  }
}
