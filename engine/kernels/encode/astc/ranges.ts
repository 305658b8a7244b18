// ASTC's ranges of codes, which UASTC has too, from the Khronos Data Format Specification.
// A code is some low bits below one digit in base 1, 3 or 5.

export interface Range {
  levels: number;
  base: 1 | 3 | 5;
  bits: number;
}

export function rangeOf(levels: number): Range {
  const base = levels % 3 === 0 ? 3 : levels % 5 === 0 ? 5 : 1;
  return { levels, base, bits: Math.log2(levels / base) };
}

/** In the order of their numbers. Weights have the first 12, and endpoints all but the first 4. */
export const RANGES: Range[] = [
  2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128, 160, 192, 256,
].map(rangeOf);

/** The bits of `count` codes in an ASTC block: five digits in base 3 take 8, and three in base 5 take 7. */
export function sequenceBits({ base, bits }: Range, count: number): number {
  return count * bits + Math.ceil({ 1: 0, 3: (8 * count) / 5, 5: (7 * count) / 3 }[base]);
}

/** By levels: what a digit is worth, and where the low bits go. The lowest bit is `a`. */
type Spreads = Record<number, [worth: number, places: string]>;

const ENDPOINT_SPREADS: Spreads = {
  6: [204, '000000000'],
  10: [113, '000000000'],
  12: [93, 'b000b0bb0'],
  20: [54, 'b0000bb00'],
  24: [44, 'cb000cbcb'],
  40: [26, 'cb0000cbc'],
  48: [22, 'dcb000dcb'],
  80: [13, 'dcb0000dc'],
  96: [11, 'edcb000ed'],
  160: [6, 'edcb0000e'],
  192: [5, 'fedcb000f'],
};

const WEIGHT_SPREADS: Spreads = {
  6: [50, '0000000'],
  10: [28, '0000000'],
  12: [23, 'b000b0b'],
  20: [13, 'b0000b0'],
  24: [11, 'cb000cb'],
};

/** A code's value in `width` bits. */
function widened({ levels, base, bits }: Range, code: number, width: number, spreads: Spreads): number {
  if (base === 1) return parseInt(code.toString(2).padStart(bits, '0').repeat(width).slice(0, width), 2);
  const [worth, places] = spreads[levels];
  const spread = parseInt(
    places.replace(/[a-f]/g, (letter) => String((code >> 'abcdef'.indexOf(letter)) & 1)),
    2,
  );
  const lower = ((code >> bits) * worth + spread) >> 2;
  return code & 1 ? 2 ** width - 1 - lower : lower;
}

/** What each code of an endpoint stands for, from 0 to 255. With a digit, they are not in order. */
export function endpointValues(range: Range): number[] {
  return Array.from({ length: range.levels }, (_, code) => widened(range, code, 8, ENDPOINT_SPREADS));
}

/** What each code of a weight stands for, from 0 to 64. */
export function weightValues(range: Range): number[] {
  return Array.from({ length: range.levels }, (_, code) => {
    if (range.bits === 0) return (64 * code) / (range.levels - 1);
    const value = widened(range, code, 6, WEIGHT_SPREADS);
    return value > 32 ? value + 1 : value;
  });
}
