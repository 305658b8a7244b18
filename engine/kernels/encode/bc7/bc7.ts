import type { Effort, EncodeStep } from '../../../../core/steps/blocks.ts';
import { pack } from '../../shared/pack.ts';
import { Bc7Params, type LineMode, type ModeSearch } from '../../structs.generated.ts';
import type { Encoder } from '../encoder.ts';
import { MODE_PARTS, searchesFrom } from '../lines/line-search.ts';
import { partitionTable } from '../lines/partitions.ts';

type ModeRow = [
  number: number,
  subsets: number,
  variantBits: number,
  colorBits: number,
  alphaBits: number,
  pBits: LineMode['pBits'],
  indexBits: number,
  loneIndexBits: number,
];

/** In the order in which they are tried. */
const MODES: ModeRow[] = [
  [6, 1, 0, 7, 7, 'own-p-bits', 4, 0],
  [1, 2, 6, 6, 0, 'shared-p-bit', 3, 0],
  [3, 2, 6, 7, 0, 'own-p-bits', 2, 0],
  [7, 2, 6, 5, 5, 'own-p-bits', 2, 0],
  [5, 1, 2, 7, 8, 'no-p-bits', 2, 2],
  [4, 1, 2, 5, 6, 'no-p-bits', 2, 3],
  [4, 1, 2, 5, 6, 'no-p-bits', 3, 2],
  [2, 3, 6, 5, 0, 'no-p-bits', 2, 0],
  [0, 3, 4, 4, 0, 'own-p-bits', 3, 0],
];

const search = searchesFrom([0, 0], [0, 4], [6, 0], [3, 3], [0, -2], [-1, 1], [-2, 6], [4, 0]);

/** The lists have an entry for each of `MODES`. */
interface Limits extends Pick<ModeSearch, 'rough' | 'thorough' | 'finalists'> {
  /** How many of each mode's partitions are ranked, at most. */
  partitions: number;
  /** How many of its best-ranked variants are fitted. */
  fitted: number[];
  /** It is passed over in a block whose error is no larger already. */
  leastErrors: number[];
  cost: number;
}

const LIMITS: Record<Effort, Limits> = {
  fast: {
    partitions: 32,
    fitted: [1, 1, 0, 1, 1, 0, 1, 0, 0],
    leastErrors: [0, 8, 0, 8, 0, 0, 16, 0, 0],
    rough: search(1, 1),
    thorough: search(1, 1),
    finalists: 0,
    cost: 12,
  },
  normal: {
    partitions: 64,
    fitted: [1, 2, 2, 2, 2, 2, 2, 1, 1],
    leastErrors: [0, 8, 0, 8, 0, 8, 8, 64, 64],
    rough: search(1, 1),
    thorough: search(6, 1),
    finalists: 2,
    cost: 36,
  },
  best: {
    partitions: 64,
    fitted: [1, 8, 8, 8, 4, 4, 4, 4, 4],
    leastErrors: [0, 0, 0, 0, 0, 0, 0, 16, 16],
    rough: search(3, 1),
    thorough: search(8, 2, 2),
    finalists: 4,
    cost: 140,
  },
};

export function bc7Encoder({ effort }: Pick<EncodeStep, 'effort'>): Encoder {
  const { partitions, fitted, leastErrors, cost, ...searches } = LIMITS[effort];
  const modes = MODES.map(
    ([number, subsets, variantBits, colorBits, alphaBits, pBits, indexBits, loneIndexBits], place) => ({
      prefix: 1 << number,
      prefixBits: number + 1,
      subsets,
      variantBits,
      colorBits,
      alphaBits,
      pBits,
      indexBits,
      loneIndexBits,
      range: 0,
      grey: false,
      // For opaque texels, mode 7 is mode 3 with fewer bits.
      translucent: number === 7,
      handicap: 0,
      firstVariant: 0,
      ranked: Math.min(2 ** variantBits, partitions),
      fitted: fitted[place],
      leastError: leastErrors[place],
    }),
  ).filter((mode) => mode.fitted > 0);
  return {
    name: 'encodeBc7',
    wgsl: [...MODE_PARTS, 'bitCodes', 'bc7'],
    cost,
    table: partitionTable,
    params: (block) => pack(Bc7Params, { block, search: { modes, modeCount: modes.length, ...searches } }),
  };
}
