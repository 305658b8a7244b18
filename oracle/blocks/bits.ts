// A block as a row of bits, lowest first.

/** Takes the next `count` bits, up to 31, as a number. */
export type BitReader = (count: number) => number;

export function bitReader(block: Uint8Array): BitReader {
  let at = 0;
  return (count) => {
    let value = 0;
    for (let bit = 0; bit < count; bit++, at++) value |= ((block[at >> 3] >> (at & 7)) & 1) << bit;
    return value;
  };
}

/** The low `bits` bits of a number, read as two's complement. */
export function signExtended(value: number, bits: number): number {
  return (value << (32 - bits)) >> (32 - bits);
}

/** A code of 4 to 8 bits as one of 8: its top bits repeat below it. */
export function widened(code: number, bits: number): number {
  return (code << (8 - bits)) | (code >> (2 * bits - 8));
}

/** The texels of a block, numbered in rows from the top left. */
export const TEXELS = Array.from({ length: 16 }, (_, texel) => texel);
