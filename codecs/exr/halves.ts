// float16 bits, which Node 20 has no array for.

function widen(half: number): number {
  const sign = (half & 0x8000) << 16;
  const exponent = (half >> 10) & 31;
  const fraction = half & 0x3ff;
  if (exponent === 31) return sign | 0x7f80_0000 | (fraction << 13);
  if (exponent > 0) return sign | ((exponent + 112) << 23) | (fraction << 13);
  const top = 31 - Math.clz32(fraction);
  return fraction === 0 ? sign : sign | ((top + 103) << 23) | ((fraction << (23 - top)) & 0x7f_ffff);
}

/** The float32 bits of every float16, with each NaN's payload kept. */
export const FLOAT_BITS_OF_HALF = new Uint32Array(1 << 16).map((_, half) => widen(half));
export const VALUE_OF_HALF = new Float32Array(FLOAT_BITS_OF_HALF.buffer);

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

/** Rounds to float32 and then to float16, ties to even, as OpenEXR does. NaN becomes infinite. */
export function nearestHalf(value: number): number {
  single[0] = value;
  const sign = (singleBits[0] >>> 16) & 0x8000;
  const magnitude = singleBits[0] & 0x7fff_ffff;
  const exponent = Math.max(magnitude >> 23, 101);
  const denormal = exponent < 113;
  const shift = denormal ? 126 - exponent : 13;
  const bits = denormal ? (magnitude & 0x7f_ffff) | 0x80_0000 : magnitude - (112 << 23);
  return sign | Math.min(0x7c00, (bits + (1 << (shift - 1)) - 1 + ((bits >> shift) & 1)) >> shift);
}

/** A table of a curve over all float16 values. Those that are not finite give 0. */
export function halfTable(curve: (value: number) => number): Uint16Array {
  return new Uint16Array(1 << 16).map((_, half) =>
    Number.isFinite(VALUE_OF_HALF[half]) ? nearestHalf(curve(VALUE_OF_HALF[half])) : 0,
  );
}
