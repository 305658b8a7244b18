import type { Effort, EncodeStep } from '../../../../core/steps/blocks.ts';
import { pack } from '../../shared/pack.ts';
import { joinTables, once } from '../../shared/pass.ts';
import { UastcParams, type LineMode, type ModeSearch, type UastcLayout } from '../../structs.generated.ts';
import { rangeOf } from '../astc/ranges.ts';
import type { Encoder } from '../encoder.ts';
import { MODE_PARTS, searchesFrom } from '../lines/line-search.ts';
import { rangeTable } from '../lines/range-codes.ts';
import { biasTable, eacModifierTable, etc1ModifierTable } from './etc-hints.ts';
import { UASTC_MODES, type UastcMode } from './uastc-modes.ts';
import { uastcPartitionTable } from './uastc-partitions.ts';

type ByMode = Partial<Record<number, number>>;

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

const LEVELS = [...new Set(UASTC_MODES.map(({ range }) => range.levels))];

const tables = once(() => {
  const ranges = LEVELS.map((levels) => rangeTable(rangeOf(levels)));
  const hints = [biasTable(), etc1ModifierTable(), eacModifierTable()];
  const { words, starts } = joinTables([uastcPartitionTable(), ...hints, ...ranges]);
  const [, biases, etc1Modifiers, eacModifiers, ...rangeStarts] = starts;
  return { words, biases, etc1Modifiers, eacModifiers, rangeStarts };
});

function modeOf(mode: UastcMode, { fitted, leastErrors }: Limits): LineMode & UastcLayout {
  const { number, channels, range, indexBits } = mode;
  const hasAlpha = channels !== 'rgb';
  return {
    ...mode,
    colorBits: range.bits,
    alphaBits: hasAlpha ? range.bits : 0,
    pBits: 'no-p-bits',
    range: tables().rangeStarts[LEVELS.indexOf(range.levels)],
    loneIndexBits: mode.planes > 1 ? indexBits : 0,
    grey: channels === 'la',
    // Mode 15 has the finest line for opaque grey too.
    translucent: hasAlpha && number !== 15,
    ranked: mode.variants,
    fitted: fitted[number] ?? 1,
    leastError: leastErrors[number] ?? 0,
    handicap: HANDICAPS[number] ?? 0,
    base: range.base,
  };
}

function encoderWith(limits: Limits): Encoder {
  return {
    name: 'encodeUastc',
    wgsl: [...MODE_PARTS, 'rangeCodes', 'bc1Hints', 'etc1Hints', 'eacHints', 'uastc'],
    cost: limits.cost,
    table: () => tables().words,
    params(block) {
      const modes = UASTC_MODES.map((mode) => modeOf(mode, limits)).filter(({ fitted }) => fitted);
      const search = { ...limits, modes, modeCount: modes.length };
      return pack(UastcParams, { ...limits, ...tables(), block, search, layouts: modes });
    },
  };
}

export function uastcEncoder({ effort }: Pick<EncodeStep, 'effort'>): Encoder {
  return encoderWith(LIMITS[effort]);
}

/** For renew-hints.as.ts, which must know every mode. */
export const HINT_RENEWER: Encoder = {
  ...encoderWith({ ...LIMITS.normal, fitted: {} }),
  name: 'renewUastcHints',
};
