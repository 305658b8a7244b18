// Float32 arithmetic in lanes that never meet. The build without SIMD compiles float-vector-scalar.as.ts in place of
// this file. That has one lane, so a kernel that steps by LANES gives the same bytes in both.

export type Floats = v128;
export type Mask = v128;

export const LANES: u32 = 4;
export const VECTOR_BYTES: u32 = 16;

export function splat(value: f32): Floats {
  return f32x4.splat(value);
}

/** Each lane's own number, from 0. */
export function laneNumbers(): Floats {
  return f32x4(0, 1, 2, 3);
}

export function loadSplat(at: usize): Floats {
  return v128.load32_splat(at);
}

export function loadFloats(at: usize): Floats {
  return v128.load(at);
}

export function storeFloats(at: usize, value: Floats): void {
  v128.store(at, value);
}

// The same for the float or the vector after the one at `at`. The offset is part of the instruction.

export function loadNextSplat(at: usize): Floats {
  return v128.load32_splat(at, 4);
}

export function loadNextFloats(at: usize): Floats {
  return v128.load(at, VECTOR_BYTES);
}

export function storeNextFloats(at: usize, value: Floats): void {
  v128.store(at, value, VECTOR_BYTES);
}

export function add(a: Floats, b: Floats): Floats {
  return f32x4.add(a, b);
}

export function sub(a: Floats, b: Floats): Floats {
  return f32x4.sub(a, b);
}

export function mul(a: Floats, b: Floats): Floats {
  return f32x4.mul(a, b);
}

export function div(a: Floats, b: Floats): Floats {
  return f32x4.div(a, b);
}

export function squareRoot(a: Floats): Floats {
  return f32x4.sqrt(a);
}

export function negated(a: Floats): Floats {
  return f32x4.neg(a);
}

export function magnitude(a: Floats): Floats {
  return f32x4.abs(a);
}

/** `a` on a tie. */
export function lesser(a: Floats, b: Floats): Floats {
  return f32x4.pmin(a, b);
}

/** `a` on a tie. */
export function greater(a: Floats, b: Floats): Floats {
  return f32x4.pmax(a, b);
}

export function isBelow(a: Floats, b: Floats): Mask {
  return f32x4.lt(a, b);
}

export function inAnyLane(mask: Mask): bool {
  return v128.any_true(mask);
}

/** `b` where `mask` holds, and `a` elsewhere. */
export function choose(a: Floats, b: Floats, mask: Mask): Floats {
  return v128.bitselect(b, a, mask);
}
