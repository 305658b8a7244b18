// Four i32 lanes, as WGSL's vec4i. The build without SIMD compiles vector-scalar.as.ts in place of this file.

export type Vec = v128;

/** The scalar build keeps its vectors in memory from `free` on. This ends the life of all those made so far. */
export function forgetVectors(_free: usize): void {}

export function vec4(x: i32, y: i32, z: i32, w: i32): Vec {
  return i32x4(x, y, z, w);
}

export function splat(value: i32): Vec {
  return i32x4.splat(value);
}

export function loadVec(start: usize, index: u32 = 0): Vec {
  return v128.load(start + (index << 4));
}

export function storeVec(start: usize, index: u32, value: Vec): void {
  v128.store(start + (index << 4), value);
}

export function x(a: Vec): i32 {
  return i32x4.extract_lane(a, 0);
}

export function y(a: Vec): i32 {
  return i32x4.extract_lane(a, 1);
}

export function z(a: Vec): i32 {
  return i32x4.extract_lane(a, 2);
}

export function w(a: Vec): i32 {
  return i32x4.extract_lane(a, 3);
}

export function yzwx(a: Vec): Vec {
  return v128.shuffle<i32>(a, a, 1, 2, 3, 0);
}

export function zwxy(a: Vec): Vec {
  return v128.shuffle<i32>(a, a, 2, 3, 0, 1);
}

export function wxyz(a: Vec): Vec {
  return v128.shuffle<i32>(a, a, 3, 0, 1, 2);
}

export function add(a: Vec, b: Vec): Vec {
  return i32x4.add(a, b);
}

export function sub(a: Vec, b: Vec): Vec {
  return i32x4.sub(a, b);
}

export function mul(a: Vec, b: Vec): Vec {
  return i32x4.mul(a, b);
}

function lowQuotients(a: Vec, b: Vec): Vec {
  return i32x4.trunc_sat_f64x2_s_zero(f64x2.div(f64x2.convert_low_i32x4_s(a), f64x2.convert_low_i32x4_s(b)));
}

/** Towards zero. A float64 quotient of two i32 never rounds across a whole number. */
export function quotients(a: Vec, b: Vec): Vec {
  return v128.shuffle<i32>(lowQuotients(a, b), lowQuotients(zwxy(a), zwxy(b)), 0, 1, 4, 5);
}

export function divide(a: Vec, divisor: i32): Vec {
  return quotients(a, splat(divisor));
}

/** Each lane holds two i16. The result is the sum of their two products. */
export function dotHalves(a: Vec, b: Vec): Vec {
  return i32x4.dot_i16x8_s(a, b);
}

/** The low halves of x and y, in every lane. */
export function halvesXy(a: Vec): Vec {
  return i8x16.shuffle(a, a, 0, 1, 4, 5, 0, 1, 4, 5, 0, 1, 4, 5, 0, 1, 4, 5);
}

/** The low halves of z and w, in every lane. */
export function halvesZw(a: Vec): Vec {
  return i8x16.shuffle(a, a, 8, 9, 12, 13, 8, 9, 12, 13, 8, 9, 12, 13, 8, 9, 12, 13);
}

export function shl(a: Vec, bits: i32): Vec {
  return i32x4.shl(a, bits);
}

/** It keeps the sign. */
export function shr(a: Vec, bits: i32): Vec {
  return i32x4.shr_s(a, bits);
}

export function and(a: Vec, b: Vec): Vec {
  return v128.and(a, b);
}

export function or(a: Vec, b: Vec): Vec {
  return v128.or(a, b);
}

export function xor(a: Vec, b: Vec): Vec {
  return v128.xor(a, b);
}

export function lesser(a: Vec, b: Vec): Vec {
  return i32x4.min_s(a, b);
}

export function greater(a: Vec, b: Vec): Vec {
  return i32x4.max_s(a, b);
}

export function magnitude(a: Vec): Vec {
  return i32x4.abs(a);
}

/** −1 where it holds, and 0 elsewhere. */
export function isBelow(a: Vec, b: Vec): Vec {
  return i32x4.lt_s(a, b);
}

/** −1 where it holds, and 0 elsewhere. */
export function isEqual(a: Vec, b: Vec): Vec {
  return i32x4.eq(a, b);
}
