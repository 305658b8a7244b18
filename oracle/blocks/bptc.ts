// What BC6H and BC7 share: each texel's index gives a weight between the two endpoints of its subset.

import { TEXELS, type BitReader } from './bits.ts';
import type { Partition } from './partitions.ts';

/** The second endpoint's share in 64ths, by the width of an index and then by the index. */
export const WEIGHTS: Record<number, number[]> = {
  2: [0, 21, 43, 64],
  3: [0, 9, 18, 27, 37, 46, 55, 64],
  4: [0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64],
};

export function readWeights(read: BitReader, indexBits: number, { anchors }: Partition): number[] {
  return TEXELS.map((texel) => WEIGHTS[indexBits][read(anchors.includes(texel) ? indexBits - 1 : indexBits)]);
}

export function interpolate(first: number, second: number, weight: number): number {
  return ((64 - weight) * first + weight * second + 32) >> 6;
}
