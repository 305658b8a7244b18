// float-vector.as.ts for a host without SIMD.

export type Floats = f32;
export type Mask = bool;

export const LANES: u32 = 1;
export const VECTOR_BYTES: u32 = 4;

export function splat(value: f32): Floats {
  return value;
}

export function laneNumbers(): Floats {
  return 0;
}

export function loadSplat(at: usize): Floats {
  return load<f32>(at);
}

export function loadFloats(at: usize): Floats {
  return load<f32>(at);
}

export function storeFloats(at: usize, value: Floats): void {
  store<f32>(at, value);
}

export function loadNextSplat(at: usize): Floats {
  return load<f32>(at, 4);
}

export function loadNextFloats(at: usize): Floats {
  return load<f32>(at, VECTOR_BYTES);
}

export function storeNextFloats(at: usize, value: Floats): void {
  store<f32>(at, value, VECTOR_BYTES);
}

export function add(a: Floats, b: Floats): Floats {
  return a + b;
}

export function sub(a: Floats, b: Floats): Floats {
  return a - b;
}

export function mul(a: Floats, b: Floats): Floats {
  return a * b;
}

export function div(a: Floats, b: Floats): Floats {
  return a / b;
}

export function squareRoot(a: Floats): Floats {
  return sqrt(a);
}

export function negated(a: Floats): Floats {
  return -a;
}

export function magnitude(a: Floats): Floats {
  return abs(a);
}

export function lesser(a: Floats, b: Floats): Floats {
  return select(b, a, b < a);
}

export function greater(a: Floats, b: Floats): Floats {
  return select(b, a, a < b);
}

export function isBelow(a: Floats, b: Floats): Mask {
  return a < b;
}

export function inAnyLane(mask: Mask): bool {
  return mask;
}

export function choose(a: Floats, b: Floats, mask: Mask): Floats {
  return select(b, a, mask);
}
