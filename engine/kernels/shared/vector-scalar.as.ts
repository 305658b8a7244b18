// vector.as.ts for a host without SIMD. A vector is the address of its lanes, and each result takes new memory.

export type Vec = usize;

let next: usize = 0;

export function forgetVectors(free: usize): void {
  next = (free + 15) & ~15;
}

export function vec4(x: i32, y: i32, z: i32, w: i32): Vec {
  const at = next;
  next += 16;
  if (next > (<usize>memory.size()) << 16) memory.grow(16);
  store<i32>(at, x);
  store<i32>(at, y, 4);
  store<i32>(at, z, 8);
  store<i32>(at, w, 12);
  return at;
}

export function splat(value: i32): Vec {
  return vec4(value, value, value, value);
}

export function loadVec(start: usize, index: u32 = 0): Vec {
  const a = start + (index << 4);
  return vec4(x(a), y(a), z(a), w(a));
}

export function storeVec(start: usize, index: u32, value: Vec): void {
  memory.copy(start + (index << 4), value, 16);
}

export function x(a: Vec): i32 {
  return load<i32>(a);
}

export function y(a: Vec): i32 {
  return load<i32>(a, 4);
}

export function z(a: Vec): i32 {
  return load<i32>(a, 8);
}

export function w(a: Vec): i32 {
  return load<i32>(a, 12);
}

export function yzwx(a: Vec): Vec {
  return vec4(y(a), z(a), w(a), x(a));
}

export function zwxy(a: Vec): Vec {
  return vec4(z(a), w(a), x(a), y(a));
}

export function wxyz(a: Vec): Vec {
  return vec4(w(a), x(a), y(a), z(a));
}

function each(a: Vec, b: Vec, lane: (a: i32, b: i32) => i32): Vec {
  return vec4(lane(x(a), x(b)), lane(y(a), y(b)), lane(z(a), z(b)), lane(w(a), w(b)));
}

export function add(a: Vec, b: Vec): Vec {
  return each(a, b, (a, b) => a + b);
}

export function sub(a: Vec, b: Vec): Vec {
  return each(a, b, (a, b) => a - b);
}

export function mul(a: Vec, b: Vec): Vec {
  return each(a, b, (a, b) => a * b);
}

export function quotients(a: Vec, b: Vec): Vec {
  return each(a, b, (a, b) => a / b);
}

export function divide(a: Vec, divisor: i32): Vec {
  return quotients(a, splat(divisor));
}

export function dotHalves(a: Vec, b: Vec): Vec {
  return each(a, b, (a, b) => <i32>(<i16>a) * <i32>(<i16>b) + (a >> 16) * (b >> 16));
}

export function halvesXy(a: Vec): Vec {
  return splat((x(a) & 0xffff) | (y(a) << 16));
}

export function halvesZw(a: Vec): Vec {
  return splat((z(a) & 0xffff) | (w(a) << 16));
}

export function shl(a: Vec, bits: i32): Vec {
  return each(a, splat(bits), (a, b) => a << b);
}

export function shr(a: Vec, bits: i32): Vec {
  return each(a, splat(bits), (a, b) => a >> b);
}

export function and(a: Vec, b: Vec): Vec {
  return each(a, b, (a, b) => a & b);
}

export function or(a: Vec, b: Vec): Vec {
  return each(a, b, (a, b) => a | b);
}

export function xor(a: Vec, b: Vec): Vec {
  return each(a, b, (a, b) => a ^ b);
}

export function lesser(a: Vec, b: Vec): Vec {
  return each(a, b, (a, b) => min(a, b));
}

export function greater(a: Vec, b: Vec): Vec {
  return each(a, b, (a, b) => max(a, b));
}

export function magnitude(a: Vec): Vec {
  return greater(a, sub(splat(0), a));
}

export function isBelow(a: Vec, b: Vec): Vec {
  return each(a, b, (a, b) => -i32(a < b));
}

export function isEqual(a: Vec, b: Vec): Vec {
  return each(a, b, (a, b) => -i32(a === b));
}
