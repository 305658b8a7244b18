import { FORMATS, type Format } from '../../../../core/formats.ts';
import type { Effort, EncodeStep } from '../../../../core/steps/blocks.ts';
import { pack } from '../../shared/pack.ts';
import { AstcParams, type AstcFamily } from '../../structs.generated.ts';
import type { Encoder } from '../encoder.ts';
import { astcTables, type Tables } from './tables.ts';

/** In the order in which they are tried. */
const FAMILIES = [
  { subsets: 1, planes: 1, bySides: false },
  { subsets: 1, planes: 1, bySides: true },
  { subsets: 1, planes: 2, bySides: false },
  { subsets: 2, planes: 1, bySides: false },
  { subsets: 3, planes: 1, bySides: false },
];

/** For each start: in a grid that has every texel, and in a smaller one. */
const INSETS = [
  [2, 0, 4, 1],
  [7, 0, 12, 3],
];

/** The lists have an entry for each of `FAMILIES`. */
interface Limits extends Pick<AstcParams, 'modes' | 'starts' | 'rounds'> {
  /** How many patterns are ranked, at most. */
  patterns: number[];
  /** How many of its best-ranked layouts are fitted. */
  fitted: number[];
  /** It is passed over in a block whose squared error a texel is no larger already. */
  leastErrors: number[];
  cost: number;
}

const LIMITS: Record<Effort, Limits> = {
  fast: {
    patterns: [1, 1, 1, 64, 0],
    fitted: [1, 1, 1, 1, 0],
    leastErrors: [0, 0, 4, 8, 0],
    modes: 2,
    starts: 1,
    rounds: 2,
    cost: 25,
  },
  normal: {
    patterns: [1, 1, 1, 256, 0],
    fitted: [1, 1, 1, 2, 0],
    leastErrors: [0, 0, 0.5, 1, 0],
    modes: 3,
    starts: 1,
    rounds: 2,
    cost: 55,
  },
  best: {
    patterns: [1, 1, 1, 1024, 256],
    fitted: [1, 1, 2, 4, 2],
    leastErrors: [0, 0, 0, 0, 1],
    modes: 6,
    starts: 3,
    rounds: 4,
    cost: 190,
  },
};

function familiesOf(
  { patterns, fitted, leastErrors }: Limits,
  format: Format,
  { patternCounts }: Tables,
): AstcFamily[] {
  return FAMILIES.map((family, place) => ({
    ...family,
    ranked: Math.min(patterns[place], patternCounts[family.subsets - 1]),
    fitted: fitted[place],
    leastError: Math.floor(leastErrors[place] * format.blockWidth * format.blockHeight),
  }));
}

export function astcEncoder(step: Pick<EncodeStep, 'effort' | 'format'>): Encoder {
  const [format, limits] = [FORMATS[step.format], LIMITS[step.effort]];
  const tables = (): Tables => astcTables([format.blockWidth, format.blockHeight]);
  const color = format.encoding === 'srgb' ? 32 : 31;
  return {
    name: 'encodeAstc',
    wgsl: [
      'ranking',
      'covariance',
      'astcTables',
      'astcCandidate',
      'astcLayouts',
      'astcIdeal',
      'astcWeights',
      'astcEndpoints',
      'astcModes',
      'astcPack',
      'astc',
    ],
    cost: limits.cost,
    table: () => tables().words,
    params: (block) =>
      pack(AstcParams, {
        ...limits,
        block,
        tables: tables().places,
        families: familiesOf(limits, format, tables()),
        rounding: [color, color, color, 31],
        insets: INSETS,
      }),
  };
}
