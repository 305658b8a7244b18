import type { Effort, EncodeStep } from '../../../../core/steps/blocks.ts';
import { pack } from '../../shared/pack.ts';
import { joinTables, once } from '../../shared/pass.ts';
import { UastcParams, type LineMode, type ModeSearch, type UastcLayout } from '../../structs.generated.ts';
import { rangeOf, sequenceBits } from '../astc/ranges.ts';
import type { Encoder } from '../encoder.ts';
import { MODE_PARTS, searchesFrom } from '../lines/line-search.ts';
import { rangeTable } from '../lines/range-codes.ts';
import { biasTable, eacModifierTable, etc1ModifierTable } from './etc-hints.ts';
import { PARTITIONS, uastcPartitionTable } from './uastc-partitions.ts';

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
const MODES: ModeRow[] = [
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

type ByMode = Partial<Record<number, number>>;

/** They have no room for BC1's second hint, or for ETC1's bias. */
const FEWER_HINTS = [10, 11, 12];

/**
 * Desktop GPUs get UASTC as BC7, which has coarser indices than mode 18, and rounds the endpoints of modes 3, 7
 * and 16 to 5 or 6 bits. So their errors count for this many sixteenths more.
 */
const HANDICAPS: ByMode = { 18: 32, 3: 2, 7: 4, 16: 4 };

const search = searchesFrom([0, 0], [0, 4], [6, 0], [3, 3], [0, -2], [-1, 1], [-2, 6], [4, 0]);

interface Limits extends Pick<ModeSearch, 'rough' | 'thorough' | 'finalists'> {
  /** How many of a mode's best-ranked variants are fitted, where that is not 1. */
  fitted: ByMode;
  /** A mode is passed over in a block whose error is no larger already. */
  leastErrors: ByMode;
  etc1Finalists: number;
  cost: number;
}

/** Every effort tries mode 11 with no least error, since it can keep any alpha on its side. */
const LIMITS: Record<Effort, Limits> = {
  fast: {
    fitted: { 1: 0, 3: 0, 7: 0, 13: 0, 16: 0, 18: 0 },
    leastErrors: { 2: 128, 4: 32, 6: 16, 9: 64 },
    rough: search(1, 1),
    thorough: search(1, 1),
    finalists: 0,
    etc1Finalists: 1,
    cost: 32,
  },
  normal: {
    fitted: { 1: 0, 2: 2, 4: 2, 6: 2, 7: 0, 9: 2, 11: 2 },
    leastErrors: { 2: 32, 3: 256, 4: 8, 9: 32, 18: 16 },
    rough: search(1, 1),
    thorough: search(6, 1),
    finalists: 2,
    etc1Finalists: 1,
    cost: 46,
  },
  best: {
    fitted: { 2: 8, 3: 4, 4: 8, 6: 3, 7: 4, 9: 8, 11: 4, 13: 4, 16: 8 },
    leastErrors: { 3: 32 },
    rough: search(3, 1),
    thorough: search(8, 2, 2),
    finalists: 4,
    etc1Finalists: 4,
    cost: 180,
  },
};

const LEVELS = [...new Set(MODES.map(([, , , levels]) => levels))];

const tables = once(() => {
  const ranges = LEVELS.map((levels) => rangeTable(rangeOf(levels)));
  const hints = [biasTable(), etc1ModifierTable(), eacModifierTable()];
  const { words, starts } = joinTables([uastcPartitionTable(), ...hints, ...ranges]);
  const [, biases, etc1Modifiers, eacModifiers, ...rangeStarts] = starts;
  return { words, biases, etc1Modifiers, eacModifiers, rangeStarts };
});

function modeOf(row: ModeRow, { fitted, leastErrors }: Limits): LineMode & UastcLayout {
  const [number, prefix, channels, levels, indexBits, kind] = row;
  const { subsets, firstVariant, variants } = VARIANTS[kind];
  const range = rangeOf(levels);
  const planes = kind.startsWith('dual') ? 2 : 1;
  const hasAlpha = channels !== 'rgb';
  const allHints = !FEWER_HINTS.includes(number);
  const variantBits = Math.ceil(Math.log2(variants));
  const hintBits = (allHints ? 15 : 9) + (hasAlpha ? 8 : 0);
  const endpointBits = sequenceBits(range, 2 * channels.length * subsets);
  const weightBits = planes * (16 * indexBits - subsets);
  return {
    prefix: parseInt(prefix, 2),
    prefixBits: prefix.length,
    variantBits,
    subsets,
    colorBits: range.bits,
    alphaBits: hasAlpha ? range.bits : 0,
    pBits: 'no-p-bits',
    range: tables().rangeStarts[LEVELS.indexOf(levels)],
    indexBits,
    loneIndexBits: planes > 1 ? indexBits : 0,
    grey: channels === 'la',
    // Mode 15 has the finest line for opaque grey too.
    translucent: hasAlpha && number !== 15,
    firstVariant,
    ranked: variants,
    fitted: fitted[number] ?? 1,
    leastError: leastErrors[number] ?? 0,
    handicap: HANDICAPS[number] ?? 0,
    base: range.base,
    allHints,
    spareBits: 128 - prefix.length - hintBits - variantBits - endpointBits - weightBits,
  };
}

export function uastcEncoder({ effort }: Pick<EncodeStep, 'effort'>): Encoder {
  const limits = LIMITS[effort];
  return {
    name: 'encodeUastc',
    wgsl: [...MODE_PARTS, 'rangeCodes', 'bc1Hints', 'etc1Hints', 'eacHints', 'uastc'],
    cost: limits.cost,
    table: () => tables().words,
    params(block) {
      const modes = MODES.map((row) => modeOf(row, limits)).filter(({ fitted }) => fitted);
      const search = { ...limits, modes, modeCount: modes.length };
      return pack(UastcParams, { ...limits, ...tables(), block, search, layouts: modes });
    },
  };
}
