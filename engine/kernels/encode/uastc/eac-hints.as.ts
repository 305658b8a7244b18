// A transcoder to ETC2 places an EAC block's base by the range of the alphas. The hints are its table and multiplier.

import { sumOf } from '../../shared/lanes.as';
import { lookUp, params } from '../../shared/memory.as';
import { add, dotHalves, lesser, loadVec, splat, sub } from '../../shared/vector.as';
import { FLAT_EAC_HINTS, NO_KEY, UastcParams } from '../../structs.as.generated';
import { DECODED } from '../block.as';

const ALPHAS = memory.data(64, 16);

/** It lacks the sum of the alphas' own squares, which no choice changes. */
function eacError(modifiers: u32, base: i32, multiplier: i32): i32 {
  let errors0 = splat(NO_KEY);
  let errors1 = errors0;
  let errors2 = errors0;
  let errors3 = errors0;
  for (let index: u32 = 0; index < 8; index++) {
    const entry = min(max(base + multiplier * <i32>lookUp(modifiers + index), 0), 255);
    const square = splat(entry * entry);
    const twice = splat(2 * entry);
    errors0 = lesser(errors0, sub(square, dotHalves(twice, loadVec(ALPHAS, 0))));
    errors1 = lesser(errors1, sub(square, dotHalves(twice, loadVec(ALPHAS, 1))));
    errors2 = lesser(errors2, sub(square, dotHalves(twice, loadVec(ALPHAS, 2))));
    errors3 = lesser(errors3, sub(square, dotHalves(twice, loadVec(ALPHAS, 3))));
  }
  return sumOf(add(add(errors0, errors1), add(errors2, errors3)));
}

/** The table, below the multiplier. Each table is tried with the two multipliers that best span the range. */
export function eacHints(): u32 {
  let least = 255;
  let most = 0;
  for (let texel: u32 = 0; texel < 16; texel++) {
    const alpha = load<i32>(DECODED + 16 * texel, 12);
    store<i32>(ALPHAS + 4 * texel, alpha);
    least = min(least, alpha);
    most = max(most, alpha);
  }
  const range = most - least;
  if (range === 0) return FLAT_EAC_HINTS;
  let key = <i32>NO_KEY;
  for (let turn = 0; turn < 32; turn++) {
    const modifiers = changetype<UastcParams>(params).eacModifiers + 8 * (turn >> 1);
    const span = 2 * <i32>lookUp(modifiers + 7) + 1;
    const base = least + (range * (span + 1) + span) / (2 * span);
    const multiplier = min(max(range / span + (turn & 1), 1), 15);
    key = min(key, 256 * eacError(modifiers, base, multiplier) + 16 * multiplier + (turn >> 1));
  }
  return key & 255;
}
