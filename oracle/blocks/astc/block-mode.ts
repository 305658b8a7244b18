// A block's first 11 bits give the size of its weight grid, the range of the weights, and the number of planes.

import { field } from '../bits.ts';
import { sequenceBits } from './integer-sequence.ts';
import { WEIGHT_RANGES, type Range } from './ranges.ts';

export type Grid = [width: number, height: number];

export interface BlockMode {
  grid: Grid;
  planes: number;
  range: Range;
  /** Of all planes. */
  weightCount: number;
  weightBits: number;
}

function gridOf(mode: number): Grid | undefined {
  const [a, b] = [field(mode, 6, 5), field(mode, 8, 7)];
  if (field(mode, 1, 0) !== 0) {
    const narrow: Grid = b < 2 ? [a + 2, b + 6] : [b, a + 2];
    const grids: Grid[] = [[b + 4, a + 2], [b + 8, a + 2], [a + 2, b + 8], narrow];
    return grids[field(mode, 3, 2)];
  }
  if (field(mode, 3, 2) === 0) return undefined;
  if (b === 0) return [12, a + 2];
  if (b === 1) return [a + 2, 12];
  if (b === 2) return [a + 6, field(mode, 10, 9) + 6];
  return a === 0 ? [6, 10] : a === 1 ? [10, 6] : undefined;
}

/** Undefined for one that is reserved, or illegal in every block size. */
export function blockModeOf(mode: number): BlockMode | undefined {
  const grid = gridOf(mode);
  if (!grid) return undefined;
  // One layout spends the two flags on the grid's height.
  const flags = field(mode, 1, 0) === 0 && field(mode, 8, 7) === 2 ? 0 : field(mode, 10, 9);
  const [planes, highPrecision] = [1 + field(flags, 1), field(flags, 0)];
  const rangeField = 2 * (field(mode, 1, 0) || field(mode, 3, 2)) + field(mode, 4);
  const range = WEIGHT_RANGES[6 * highPrecision + rangeField - 2];
  const weightCount = grid[0] * grid[1] * planes;
  const weightBits = sequenceBits(weightCount, range);
  if (weightCount > 64 || weightBits < 24 || weightBits > 96) return undefined;
  return { grid, planes, range, weightCount, weightBits };
}
