// What follows from the sums that say how a set of 8-bit texels is spread.

import { greatestOf, sumOf } from '../../shared/lanes.as';
import {
  add,
  and,
  isEqual,
  loadVec,
  magnitude,
  mul,
  shl,
  shr,
  splat,
  storeVec,
  sub,
  Vec,
  vec4,
  wxyz,
  yzwx,
  zwxy,
} from '../../shared/vector.as';

// Moments are four vectors: the sums, and the diagonals of the products as in covariance.wgsl.
export const SUMS = 0;
export const OWN = 1;
export const NEXT = 2;
export const ACROSS = 3;

/** What `setCovariance` found: its diagonals, with the trace brought to 15 bits. */
const SCALED = memory.data(64, 16);
let traceBits: i32 = 0;

export function bitLength(value: i32): i32 {
  return 32 - clz(value);
}

/** Of some channels, times the count squared. */
export function setCovariance(
  count: i32,
  allSums: Vec,
  squares: Vec,
  nexts: Vec,
  acrosses: Vec,
  channels: Vec,
): void {
  const sums = and(allSums, channels);
  const weights = and(splat(count), channels);
  const own = sub(mul(weights, squares), mul(sums, sums));
  const next = sub(mul(and(weights, yzwx(channels)), nexts), mul(sums, yzwx(sums)));
  const across = sub(mul(and(weights, zwxy(channels)), acrosses), mul(sums, zwxy(sums)));
  traceBits = bitLength(sumOf(own));
  storeVec(SCALED, OWN, shr(shl(own, 31 - traceBits), 16));
  storeVec(SCALED, NEXT, shr(shl(next, 31 - traceBits), 16));
  storeVec(SCALED, ACROSS, shr(shl(across, 31 - traceBits), 16));
}

/** The direction in which the texels spread most, by power iteration, with components from −128 to 127. */
export function axisOfCovariance(): Vec {
  const own = loadVec(SCALED, OWN);
  const next = loadVec(SCALED, NEXT);
  const across = loadVec(SCALED, ACROSS);
  const keys = add(shl(own, 2), vec4(0, 1, 2, 3));
  let axis = and(splat(127), isEqual(keys, splat(greatestOf(keys))));
  for (let turn = 0; turn < 3; turn++) {
    axis = add(
      add(mul(own, axis), mul(next, yzwx(axis))),
      add(wxyz(mul(next, axis)), mul(across, zwxy(axis))),
    );
    axis = shr(axis, max(bitLength(greatestOf(magnitude(axis))), 7) - 7);
  }
  return axis;
}

/** About 16 times the squared error of fitting a line to the texels. covariance.wgsl says how. */
export function errorOfCovariance(count: i32, indexBits: u32): i32 {
  const own = loadVec(SCALED, OWN);
  const next = loadVec(SCALED, NEXT);
  const across = loadVec(SCALED, ACROSS);
  const trace = sumOf(own);
  const squares = add(add(mul(own, own), shl(mul(next, next), 1)), mul(across, across));
  const twiceMinors = trace * trace - sumOf(squares);
  const twiceSteps = (trace * trace) >> (2 * indexBits);
  const error = <u32>(max(twiceMinors, 0) + twiceSteps) / <u32>(((trace * count) >> 3) + 1);
  return <i32>(((<u64>error) << traceBits) >> 15);
}
