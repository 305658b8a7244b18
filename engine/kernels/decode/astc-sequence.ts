// ASTC's integer sequences: the digits of a group share some bits, which are spread between its codes' own.

import { digitGroups, packedDigits } from '../encode/astc/digits.ts';
import type { Range } from '../encode/astc/ranges.ts';
import type { BitReader } from './bits.ts';

/** By base: how many of the shared bits follow each code of a group, and the tables between those bits and its digits. */
const GROUPS = {
  1: { pieces: [0], digits: [[0]], packed: [0] },
  3: { pieces: [2, 2, 1, 2, 1], digits: digitGroups(3), packed: packedDigits(3) },
  5: { pieces: [3, 2, 2], digits: digitGroups(5), packed: packedDigits(5) },
};

export function readSequence(
  block: BitReader,
  { base, bits }: Range,
  count: number,
  codes: Uint8Array,
): void {
  const { pieces, digits } = GROUPS[base];
  for (let first = 0; first < count; first += pieces.length) {
    const size = Math.min(pieces.length, count - first);
    let shared = 0;
    for (let at = 0, place = 0; at < size; place += pieces[at++]) {
      codes[first + at] = block.read(bits);
      shared |= block.read(pieces[at]) << place;
    }
    for (let at = 0; at < size; at++) codes[first + at] |= digits[shared][at] << bits;
  }
}

/** `put` appends the low bits of a value. */
export function writeSequence(
  put: (value: number, bits: number) => void,
  { base, bits }: Range,
  count: number,
  codes: Uint8Array,
): void {
  const { pieces, packed } = GROUPS[base];
  for (let first = 0; first < count; first += pieces.length) {
    const size = Math.min(pieces.length, count - first);
    let digits = 0;
    for (let at = size - 1; at >= 0; at--) digits = digits * base + (codes[first + at] >> bits);
    for (let at = 0, shared = packed[digits]; at < size; shared >>= pieces[at++]) {
      put(codes[first + at], bits);
      put(shared, pieces[at]);
    }
  }
}
