// What the ASTC kernels look up, for one size of block. astc-tables.wgsl says how each table is read.

import { joinTables, remembered } from '../../shared/pass.ts';
import { WEIGHT_QUANTIZER_WORDS, type AstcGrid, type AstcTables } from '../../structs.generated.ts';
import { blockModes, gridShares, type BlockMode, type Size } from './block-modes.ts';
import { packedDigits } from './digits.ts';
import { gridFilters } from './grid-filters.ts';
import { distinctPatterns, type Pattern } from './patterns.ts';
import { endpointValues, RANGES, sequenceBits, weightValues, type Range } from './ranges.ts';

const WEIGHT_RANGES = RANGES.slice(0, 12);
/** Endpoints have at least 6 levels. */
const COARSEST_ENDPOINTS = 4;
const MOST_ENDPOINT_VALUES = 18;

/**
 * By endpoint mode: the values that it stores without alpha, and what rounding them adds to a channel's squared error,
 * as a share of a step squared. The shares are those that ranked the modes best on real images.
 */
const ENDPOINT_MODES: [values: number, noise: number][] = [
  [2, 1 / 36],
  [4, 1 / 36],
  [6, 1 / 60],
  [6, 1 / 200],
];

export interface Tables {
  words: Uint32Array;
  places: AstcTables;
  /** By subsets, from one. */
  patternCounts: number[];
}

function listOf<Item>(length: number, item: (at: number) => Item): Item[] {
  return Array.from({ length }, (_, at) => item(at));
}

/** A word for each value below `length`. `values` has one for each code, or −1 where that code is of no use. */
function quantizer(values: number[], length: number): number[] {
  const levels = [...new Set(values)].filter((value) => value >= 0).toSorted((a, b) => a - b);
  const words = Array<number>(length).fill((levels[0] * 257) | (values.indexOf(levels[0]) << 16));
  for (const [at, level] of levels.entries())
    words.fill(
      level | ((levels[at + 1] ?? level) << 8) | (values.indexOf(level) << 16),
      level,
      levels[at + 1],
    );
  return words;
}

/** A base has its top bit in the offset's code, and the offset is from −32 to 31, here plus 32. */
function endpointQuantizers(range: Range): number[] {
  const values = endpointValues(range);
  const bases = [0, 128].flatMap((top) =>
    quantizer(
      values.map((value) => value >> 1),
      128,
    ).map((word) => word + 257 * top),
  );
  const offsets = [0, 1].flatMap((top) =>
    quantizer(
      values.map((value) => (value >> 7 === top ? ((value >> 1) & 63) ^ 32 : -1)),
      64,
    ),
  );
  return [...quantizer(values, 256), ...bases, ...offsets];
}

function budget(subsets: number, opaque: boolean, bits: number): number[] {
  return ENDPOINT_MODES.map(([values, noise]) => {
    const count = subsets * (opaque ? values : values + 2);
    const finest = RANGES.findLastIndex((range) => sequenceBits(range, count) <= bits);
    if (finest < COARSEST_ENDPOINTS || count > MOST_ENDPOINT_VALUES) return 0;
    const step = 255 / (RANGES[finest].levels - 1);
    return (Math.round(256 * (opaque ? 3 : 4) * noise * (step * step - 1)) << 5) | finest;
  });
}

/** Where each point's shares start and the last one's end, counted from here, and then the shares. */
function shareWords(shares: [number, number][][]): number[] {
  const starts = [shares.length + 1];
  for (const own of shares) starts.push(starts[starts.length - 1] + own.length);
  return [...starts, ...shares.flat().map(([texel, sixteenths]) => (texel << 8) | sixteenths)];
}

function patternWords(count: number, { seed, subsets }: Pattern): number[] {
  const words = Math.ceil(subsets.length / 32);
  const masks = listOf(count * words, () => 0);
  subsets.forEach((subset, texel) => (masks[subset * words + (texel >> 5)] |= 1 << (texel & 31)));
  return [seed, ...masks.slice(words)];
}

function tablesFor(size: Size): Tables {
  const parts: Uint32Array[] = [];
  /** Returns the word at which it starts. */
  const add = (words: number[]): number => {
    const start = parts.reduce((sum, { length }) => sum + length, 0);
    parts.push(Uint32Array.from(words));
    return start;
  };

  const area = ({ grid }: BlockMode): number => grid[0] * grid[1];
  const modes = blockModes(size).toSorted((a, b) => area(b) - area(a) || b.grid[0] - a.grid[0]);
  const grids = new Map(modes.map(({ grid }) => [grid.join(), grid]));
  const gridNames = [...grids.keys()];
  const modeWord = ({ bits, grid, weightRange, weightBits }: BlockMode): number =>
    bits | (weightRange << 11) | (weightBits << 15) | (gridNames.indexOf(grid.join()) << 22);
  const gridOf = (grid: Size): AstcGrid => {
    const shares = gridShares(size, grid);
    const squares = shares.flat().reduce((sum, [, sixteenths]) => sum + sixteenths * sixteenths, 0);
    return {
      size: grid,
      shares: add(shareWords(shares)),
      noise: Math.round(squares / (16 * size[0] * size[1])),
    };
  };
  const patterns = [2, 3].map((subsets) =>
    distinctPatterns(size, subsets).map((each) => patternWords(subsets, each)),
  );

  const places: AstcTables = {
    ranges: RANGES.map((range) => ({ ...range, step: Math.ceil(1020 / (range.levels - 1)) })),
    grids: [...grids.values()].map(gridOf),
    modes: [1, 2, 3].map((count) => add(modes.filter(({ planes }) => planes === count).map(modeWord))),
    patterns: patterns.map((each) => add(each.flat())),
    filters: [add(gridFilters(size[0], 'across')), add(gridFilters(size[1], 'down'))],
    weightQuantizers: add(
      WEIGHT_RANGES.flatMap((range) => quantizer(weightValues(range), WEIGHT_QUANTIZER_WORDS)),
    ),
    endpointQuantizers: add(
      RANGES.flatMap((_, number) => endpointQuantizers(RANGES[Math.max(number, COARSEST_ENDPOINTS)])),
    ),
    budgets: add(listOf(6 * 128, (row) => budget(1 + (row >> 8), (row & 128) > 0, row & 127)).flat()),
    trits: add(packedDigits(3)),
    quints: add(packedDigits(5)),
  };
  return {
    words: joinTables(parts).words,
    places,
    patternCounts: [1, ...patterns.map(({ length }) => length)],
  };
}

export const astcTables: (size: Size) => Tables = remembered(tablesFor);
