// The ranges of ASTC's integers, and the weights and endpoint values that they stand for.

import { widened } from '../bits.ts';

/** An integer is one digit of base 3 (a trit) or 5 (a quint) above `bits` plain bits. Base 1 has no digit. */
export interface Range {
  levels: number;
  base: 1 | 3 | 5;
  bits: number;
}

export function rangeOf(levels: number): Range {
  const base = levels % 3 === 0 ? 3 : levels % 5 === 0 ? 5 : 1;
  return { levels, base, bits: Math.log2(levels / base) };
}

export const WEIGHT_RANGES = [2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32].map(rangeOf);

export const ENDPOINT_RANGES = [6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128, 160, 192, 256].map(
  rangeOf,
);

/** The specification's B and C. B is spelt from its top bit down, where `a` is an integer's bit 0, `b` its bit 1, and so on. */
type Spread = [offset: string, scale: number];

const WEIGHT_SPREADS: Record<number, Spread> = {
  6: ['0000000', 50],
  10: ['0000000', 28],
  12: ['b000b0b', 23],
  20: ['b0000b0', 13],
  24: ['cb000cb', 11],
};

const ENDPOINT_SPREADS: Record<number, Spread> = {
  6: ['000000000', 204],
  10: ['000000000', 113],
  12: ['b000b0bb0', 93],
  20: ['b0000bb00', 54],
  24: ['cb000cbcb', 44],
  40: ['cb0000cbc', 26],
  48: ['dcb000dcb', 22],
  80: ['dcb0000dc', 13],
  96: ['edcb000ed', 11],
  160: ['edcb0000e', 6],
  192: ['fedcb000f', 5],
};

/** Weights that are a trit or a quint alone. */
const LISTED_WEIGHTS: Record<number, number[]> = { 3: [0, 32, 63], 5: [0, 16, 32, 47, 63] };

/** An integer as a code of `width` bits. With a digit, an odd integer mirrors the even one below it. */
function unquantized(integer: number, { bits }: Range, width: number, spread?: Spread): number {
  if (!spread) return widened(integer, bits, width);
  const [letters, scale] = spread;
  const bitOf = (letter: string): string => String((integer >> 'abcdef'.indexOf(letter)) & 1);
  const code = ((integer >> bits) * scale + parseInt(letters.replace(/[a-f]/g, bitOf), 2)) >> 2;
  return integer & 1 ? 2 ** width - 1 - code : code;
}

function tables(
  ranges: Range[],
  valueOf: (integer: number, range: Range) => number,
): Record<number, number[]> {
  const tableOf = (range: Range): number[] =>
    Array.from({ length: range.levels }, (_, integer) => valueOf(integer, range));
  return Object.fromEntries(ranges.map((range) => [range.levels, tableOf(range)]));
}

/** From 0 to 64, by a range's levels and then by the integer. */
export const WEIGHTS = tables(WEIGHT_RANGES, (integer, range) => {
  const code =
    LISTED_WEIGHTS[range.levels]?.[integer] ?? unquantized(integer, range, 6, WEIGHT_SPREADS[range.levels]);
  return code > 32 ? code + 1 : code;
});

/** From 0 to 255, by a range's levels and then by the integer. */
export const ENDPOINT_VALUES = tables(ENDPOINT_RANGES, (integer, range) =>
  unquantized(integer, range, 8, ENDPOINT_SPREADS[range.levels]),
);
