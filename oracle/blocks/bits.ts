// A block as a row of bits, lowest first.

/** Takes the next `count` bits, up to 31, as a number. */
export type BitReader = (count: number) => number;

/** With a `direction` of −1 it reads downwards from `start`. */
export function bitReader(block: Uint8Array, start = 0, direction: 1 | -1 = 1): BitReader {
  let at = start;
  return (count) => {
    let value = 0;
    for (let bit = 0; bit < count; bit++, at += direction) value |= ((block[at >> 3] >> (at & 7)) & 1) << bit;
    return value;
  };
}

/** Bits `high` down to `low` of a number. */
export function field(value: number, high: number, low = high): number {
  return (value >> low) & ((2 << (high - low)) - 1);
}

/** The low `bits` bits of a number, read as two's complement. */
export function signExtended(value: number, bits: number): number {
  return (value << (32 - bits)) >> (32 - bits);
}

/** A code as one of `width` bits: its bits repeat below it. */
export function widened(code: number, bits: number, width = 8): number {
  let wide = code << (width - bits);
  for (let filled = bits; filled < width; filled *= 2) wide |= wide >> filled;
  return wide;
}

/** The texels of a 4×4 block, numbered in rows from the top left. */
export const TEXELS = Array.from({ length: 16 }, (_, texel) => texel);
