// What depends on a texel's place in its block: its partition, and the weights of the grid that it takes.

import type { Format } from '../../../core/formats.ts';
import { field } from '../bits.ts';
import type { Grid } from './block-mode.ts';

export type Footprint = Pick<Format, 'blockWidth' | 'blockHeight'>;

/** A value for each texel of a block, in rows. */
export function eachTexel<Value>(
  { blockWidth, blockHeight }: Footprint,
  valueAt: (x: number, y: number) => Value,
): Value[] {
  const values: Value[] = [];
  for (let y = 0; y < blockHeight; y++) for (let x = 0; x < blockWidth; x++) values.push(valueAt(x, y));
  return values;
}

/** The specification's `hash52`. Its sums of shifts are written as products, modulo 2³². */
function hashed(seed: number): number {
  let hash = Math.imul(seed ^ (seed >>> 15), (1 - 2 ** 17) * (1 + 2 ** 7) * (1 + 2 ** 4));
  hash = Math.imul(hash ^ (hash >>> 5), 1 + 2 ** 16);
  hash ^= hash >>> 7;
  hash ^= hash >>> 3;
  hash ^= hash << 6;
  return hash ^ (hash >>> 17);
}

/** Each partition has a sawtooth across the block, and a texel belongs to the first whose sawtooth is highest there. */
export function partitionsOf(footprint: Footprint, count: number, seed: number): number[] {
  if (count === 1) return eachTexel(footprint, () => 0);
  const hash = hashed(seed + 1024 * (count - 1));
  const shifts = [count === 3 ? 6 : 5, field(seed, 1) ? 4 : 5];
  if (field(seed, 0)) shifts.reverse();
  const stride = footprint.blockWidth * footprint.blockHeight < 31 ? 2 : 1;
  const slope = (nibble: number): number =>
    stride * ((field(hash, 4 * nibble + 3, 4 * nibble) ** 2) >> shifts[nibble % 2]);
  const sawteeth = Array.from({ length: count }, (_, partition) => ({
    across: slope(2 * partition),
    down: slope(2 * partition + 1),
    phase: hash >>> (14 - 4 * partition),
  }));
  return eachTexel(footprint, (x, y) => {
    const heights = sawteeth.map(({ across, down, phase }) => (across * x + down * y + phase) & 63);
    return heights.indexOf(Math.max(...heights));
  });
}

/** A point of the weight grid, numbered in rows, and the sixteenths of a texel's weight that come from it. */
export interface Share {
  point: number;
  sixteenths: number;
}

/** Where a texel lies along the grid, in sixteenths of the grid's spacing. */
function gridPosition(texel: number, texels: number, points: number): number {
  const scale = Math.floor((1024 + (texels >> 1)) / (texels - 1));
  return (scale * texel * (points - 1) + 32) >> 6;
}

function sharesAt(
  x: number,
  y: number,
  { blockWidth, blockHeight }: Footprint,
  [width, height]: Grid,
): Share[] {
  const [s, t] = [gridPosition(x, blockWidth, width), gridPosition(y, blockHeight, height)];
  const [point, across, down] = [(s >> 4) + (t >> 4) * width, s & 15, t & 15];
  const both = (across * down + 8) >> 4;
  return [
    { point, sixteenths: 16 - across - down + both },
    { point: point + 1, sixteenths: across - both },
    { point: point + width, sixteenths: down - both },
    { point: point + width + 1, sixteenths: both },
  ].filter(({ sixteenths }) => sixteenths > 0);
}

const infills = new Map<string, Share[][]>();

/** The bilinear weight infill: for each texel, its shares of the grid. */
export function infillOf(footprint: Footprint, grid: Grid): Share[][] {
  const key = `${footprint.blockWidth} ${footprint.blockHeight} ${grid[0]} ${grid[1]}`;
  if (!infills.has(key))
    infills.set(
      key,
      eachTexel(footprint, (x, y) => sharesAt(x, y, footprint, grid)),
    );
  return infills.get(key)!;
}

export function infilled(shares: Share[], gridWeights: number[]): number {
  let sum = 8;
  for (const { point, sixteenths } of shares) sum += sixteenths * gridWeights[point];
  return sum >> 4;
}
