// The sums that say how a set of a block's 8-bit texels is spread, and what follows from them.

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
  w,
  wxyz,
  x,
  y,
  yzwx,
  z,
  zwxy,
} from '../../shared/vector.as';

/** A vector for each row, with R and G in the halves of a texel's lane; then the same with B and A. */
export const ROWS = memory.data(128, 16);

// Moments are four vectors: the sums, and the diagonals of the products as in moments.wgsl.
export const SUMS = 0;
export const OWN = 1;
const NEXT = 2;
const ACROSS = 3;

/** The moments of each of the 16 sets of each row's texels. */
const ROW_MOMENTS = memory.data(4 * 16 * 64, 16);

export function bitLength(value: i32): i32 {
  return 32 - clz(value);
}

/** Takes a block: a vector of codes for each texel. */
export function setTexels(texels: usize): void {
  for (let texel: u32 = 0; texel < 16; texel++) {
    const codes = loadVec(texels, texel);
    store<i32>(ROWS + 4 * texel, x(codes) | (y(codes) << 16));
    store<i32>(ROWS + 4 * texel, z(codes) | (w(codes) << 16), 64);
    const own = mul(codes, codes);
    const next = mul(codes, yzwx(codes));
    const across = mul(codes, zwxy(codes));
    const row = ROW_MOMENTS + 1024 * (texel >> 2);
    const bytes: usize = 64 << (texel & 3);
    for (let without = row; without < row + bytes; without += 64) {
      storeVec(without + bytes, SUMS, add(loadVec(without, SUMS), codes));
      storeVec(without + bytes, OWN, add(loadVec(without, OWN), own));
      storeVec(without + bytes, NEXT, add(loadVec(without, NEXT), next));
      storeVec(without + bytes, ACROSS, add(loadVec(without, ACROSS), across));
    }
  }
}

/** One of the four vectors, for the texels of a mask. */
export function moment(mask: u32, which: u32): Vec {
  const first = ROW_MOMENTS + 16 * which;
  return add(
    add(loadVec(first + ((mask << 6) & 0x3c0)), loadVec(first + 1024 + ((mask << 2) & 0x3c0))),
    add(loadVec(first + 2048 + ((mask >> 2) & 0x3c0)), loadVec(first + 3072 + ((mask >> 6) & 0x3c0))),
  );
}

/** What `covariance` found: its diagonals, with the trace brought to 15 bits. */
const SCALED = memory.data(64, 16);

/** Of some channels, times the count squared. Returns the bits that its trace had. */
function covariance(mask: u32, channels: Vec): i32 {
  const count = splat(popcnt(mask));
  const sums = and(inline.always(moment(mask, SUMS)), channels);
  const weights = and(count, channels);
  const own = sub(mul(weights, inline.always(moment(mask, OWN))), mul(sums, sums));
  const next = sub(
    mul(and(weights, yzwx(channels)), inline.always(moment(mask, NEXT))),
    mul(sums, yzwx(sums)),
  );
  const across = sub(
    mul(and(weights, zwxy(channels)), inline.always(moment(mask, ACROSS))),
    mul(sums, zwxy(sums)),
  );
  const bits = bitLength(sumOf(own));
  storeVec(SCALED, OWN, shr(shl(own, 24 - bits), 9));
  storeVec(SCALED, NEXT, shr(shl(next, 24 - bits), 9));
  storeVec(SCALED, ACROSS, shr(shl(across, 24 - bits), 9));
  return bits;
}

/** The direction in which the texels spread most, by power iteration, with components from −128 to 127. */
export function principalAxis(mask: u32, channels: Vec): Vec {
  inline.always(covariance(mask, channels));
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

/** About 16 times the squared error of fitting a line to the texels. moments.wgsl says how. */
export function estimatedError(mask: u32, channels: Vec, indexBits: u32): i32 {
  const bits = inline.always(covariance(mask, channels));
  const own = loadVec(SCALED, OWN);
  const next = loadVec(SCALED, NEXT);
  const across = loadVec(SCALED, ACROSS);
  const trace = sumOf(own);
  const squares = add(add(mul(own, own), shl(mul(next, next), 1)), mul(across, across));
  const twiceMinors = trace * trace - sumOf(squares);
  const twiceSteps = (trace * trace) >> (2 * indexBits);
  const error = <u32>(max(twiceMinors, 0) + twiceSteps) / <u32>(((trace * popcnt<i32>(mask)) >> 3) + 1);
  return (error << 9) >> (24 - bits);
}
