// UASTC's modes, from the Khronos Data Format Specification.

import { rangeOf, sequenceBits, type Range } from '../astc/ranges.ts';
import { PARTITIONS, type Partitions } from './uastc-partitions.ts';

const VARIANTS = {
  ...PARTITIONS,
  one: { subsets: 1, firstVariant: 0, variants: 1 },
  // Rotation 0 gives alpha a plane of its own, and the next three give R, G or B one.
  dualAlpha: { subsets: 1, firstVariant: 0, variants: 1 },
  dualColor: { subsets: 1, firstVariant: 1, variants: 3 },
  dual: { subsets: 1, firstVariant: 0, variants: 4 },
};

/** A prefix ends with the block's first bit. `levels` are those of the endpoints' range. */
type ModeRow = [
  number: number,
  prefix: string,
  channels: 'rgb' | 'rgba' | 'la',
  levels: number,
  indexBits: number,
  variants: keyof typeof VARIANTS,
];

/** In the order in which they are tried. Mode 8, a flat colour, needs no search. */
const ROWS: ModeRow[] = [
  [15, '0000101', 'la', 256, 4, 'one'],
  [12, '110', 'rgba', 192, 3, 'one'],
  [11, '00', 'rgba', 48, 2, 'dual'],
  [10, '010', 'rgba', 48, 4, 'one'],
  [14, '01101', 'rgba', 256, 2, 'one'],
  [13, '11111', 'rgba', 256, 1, 'dual'],
  [17, '100101', 'la', 256, 2, 'dualAlpha'],
  [0, '0001', 'rgb', 192, 4, 'one'],
  [5, '01011', 'rgb', 256, 3, 'one'],
  [1, '110101', 'rgb', 256, 2, 'one'],
  [6, '11011', 'rgb', 160, 2, 'dualColor'],
  [18, '1001', 'rgb', 32, 5, 'one'],
  [9, '01111', 'rgba', 16, 2, 'two'],
  [16, '010101', 'la', 256, 2, 'two'],
  [4, '10011', 'rgb', 40, 2, 'two'],
  [2, '11101', 'rgb', 16, 3, 'two'],
  [7, '00111', 'rgb', 40, 2, 'twoOfThree'],
  [3, '00011', 'rgb', 12, 2, 'three'],
];

/** They have no room for BC1's second hint, or for ETC1's bias. */
const FEWER_HINTS = [10, 11, 12];

/** A block holds its prefix, its hints, its variant, its endpoints, its weights and its spare bits, in that order. */
export interface UastcMode extends Partitions {
  number: number;
  channels: ModeRow[2];
  /** Of the endpoints. */
  range: Range;
  planes: number;
  indexBits: number;
  allHints: boolean;
  prefix: number;
  prefixBits: number;
  hintBits: number;
  variantBits: number;
  weightBits: number;
  spareBits: number;
}

function modeOf([number, prefix, channels, levels, indexBits, kind]: ModeRow): UastcMode {
  const { subsets, variants } = VARIANTS[kind];
  const range = rangeOf(levels);
  const planes = kind.startsWith('dual') ? 2 : 1;
  const allHints = !FEWER_HINTS.includes(number);
  const variantBits = Math.ceil(Math.log2(variants));
  const hintBits = (allHints ? 15 : 9) + (channels === 'rgb' ? 0 : 8);
  const endpointBits = sequenceBits(range, 2 * channels.length * subsets);
  const weightBits = planes * (16 * indexBits - subsets);
  return {
    ...VARIANTS[kind],
    number,
    channels,
    range,
    planes,
    indexBits,
    allHints,
    prefix: parseInt(prefix, 2),
    prefixBits: prefix.length,
    hintBits,
    variantBits,
    weightBits,
    spareBits: 128 - prefix.length - hintBits - variantBits - endpointBits - weightBits,
  };
}

export const UASTC_MODES: UastcMode[] = ROWS.map(modeOf);
