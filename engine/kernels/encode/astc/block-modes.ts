// ASTC's block modes and weight grids, from the Khronos Data Format Specification.

import { RANGES, sequenceBits } from './ranges.ts';

export type Size = [width: number, height: number];

export interface BlockMode {
  /** The first 11 bits of a block. */
  bits: number;
  grid: Size;
  planes: number;
  /** Its number in `RANGES`. */
  weightRange: number;
  weightBits: number;
}

type Layout = [pattern: string, grid: (a: number, b: number) => Size];

/** From bit 10 down. `d` is for two planes, `h` and `r` give the weights' range, and `a` and `b` the grid's size. */
const LAYOUTS: Layout[] = [
  ['dhbbaar00rr', (a, b) => [b + 4, a + 2]],
  ['dhbbaar01rr', (a, b) => [b + 8, a + 2]],
  ['dhbbaar10rr', (a, b) => [a + 2, b + 8]],
  ['dh0baar11rr', (a, b) => [a + 2, b + 6]],
  ['dh1baar11rr', (a, b) => [b + 2, a + 2]],
  ['dh00aarrr00', (a) => [12, a + 2]],
  ['dh01aarrr00', (a) => [a + 2, 12]],
  ['dh1100rrr00', () => [6, 10]],
  ['dh1101rrr00', () => [10, 6]],
  ['bb10aarrr00', (a, b) => [a + 6, b + 6]],
];

/** `free` has a bit for each letter of the layout. */
function modeIn([pattern, gridOf]: Layout, free: number): BlockMode[] {
  const fields: Record<string, number> = { a: 0, b: 0, d: 0, h: 0, r: 0 };
  let bits = 0;
  for (const letter of pattern) {
    if (letter in fields) {
      fields[letter] = 2 * fields[letter] + (free & 1);
      free >>= 1;
    }
    bits = 2 * bits + (letter in fields ? fields[letter] & 1 : Number(letter));
  }
  // The range's lowest bit comes first.
  const range = 2 * (fields.r & 3) + (fields.r >> 2);
  if (range < 2) return [];
  const [grid, planes, weightRange] = [gridOf(fields.a, fields.b), 1 + fields.d, 6 * fields.h + range - 2];
  const weights = grid[0] * grid[1] * planes;
  const weightBits = sequenceBits(RANGES[weightRange], weights);
  return weights <= 64 && weightBits >= 24 && weightBits <= 96
    ? [{ bits, grid, planes, weightRange, weightBits }]
    : [];
}

/** Those that are legal in a block of this size. */
export function blockModes([width, height]: Size): BlockMode[] {
  const modes = LAYOUTS.flatMap((layout) =>
    Array.from({ length: 2 ** layout[0].replaceAll(/\d/g, '').length }, (_, free) => modeIn(layout, free)),
  );
  return modes
    .flat()
    .filter(({ grid }) => grid[0] <= width && grid[1] <= height)
    .toSorted((a, b) => a.bits - b.bits);
}

/** Along one axis, by texel: the sixteenths of its weight that come from each of the grid's points. */
export function axisShares(texels: number, points: number): number[][] {
  const scale = Math.floor((1024 + (texels >> 1)) / (texels - 1));
  return Array.from({ length: texels }, (_, texel) => {
    const place = (scale * texel * (points - 1) + 32) >> 6;
    return Array.from({ length: points }, (__, point) => Math.max(16 - Math.abs(place - 16 * point), 0));
  });
}

/** By the grid's points, in rows: each texel that takes some of its weight, and how many sixteenths. */
export function gridShares(block: Size, grid: Size): [texel: number, sixteenths: number][][] {
  const shares = Array.from({ length: grid[0] * grid[1] }, (): [number, number][] => []);
  const columns = axisShares(block[0], grid[0]);
  for (const [y, row] of axisShares(block[1], grid[1]).entries()) {
    for (const [x, column] of columns.entries()) {
      const [left, top] = [column.findIndex(Boolean), row.findIndex(Boolean)];
      const [right, below] = [16 - column[left], 16 - row[top]];
      const corner = (right * below + 8) >> 4;
      for (const [at, sixteenths] of [
        16 - right - below + corner,
        right - corner,
        below - corner,
        corner,
      ].entries())
        if (sixteenths > 0)
          shares[(top + (at >> 1)) * grid[0] + left + (at & 1)].push([y * block[0] + x, sixteenths]);
    }
  }
  return shares;
}
