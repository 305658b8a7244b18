// What follows from vector.as.ts, for both builds.

import { add, and, greater, isEqual, lesser, splat, Vec, vec4, x, xor, yzwx, zwxy } from './vector.as';

/** In every lane. */
export function sums(a: Vec): Vec {
  const pairs = add(a, zwxy(a));
  return add(pairs, yzwx(pairs));
}

export function sumOf(a: Vec): i32 {
  return x(sums(a));
}

export function leastOf(a: Vec): i32 {
  const pairs = lesser(a, zwxy(a));
  return x(lesser(pairs, yzwx(pairs)));
}

export function greatestOf(a: Vec): i32 {
  const pairs = greater(a, zwxy(a));
  return x(greater(pairs, yzwx(pairs)));
}

export function clamp(a: Vec, low: Vec, high: Vec): Vec {
  return lesser(greater(a, low), high);
}

/** `b` where `mask` is −1, and `a` where it is 0. */
export function choose(a: Vec, b: Vec, mask: Vec): Vec {
  return xor(a, and(xor(a, b), mask));
}

/** −1 in the lanes whose bit is set, of the lowest four. */
export function lanesOf(bits: u32): Vec {
  const own = vec4(1, 2, 4, 8);
  return isEqual(and(splat(bits), own), own);
}
