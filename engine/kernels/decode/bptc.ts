// What BC6H and BC7 share: partitions, and indices that weigh two endpoints.

import { partitionTable } from '../encode/lines/partitions.ts';
import { once } from '../shared/pass.ts';
import type { BitReader } from './bits.ts';

export interface Partition {
  /** The subset of each texel. */
  subsets: Uint8Array;
  /** A bit for each texel whose index is stored without its top bit. */
  anchors: number;
}

/** In 64ths, by the bits of an index. They are evenly spaced, and rounded. */
const WEIGHTS = [0, 1, 2, 3, 4].map((bits) =>
  Uint8Array.from({ length: 1 << bits }, (_, index) => Math.round((64 * index) / ((1 << bits) - 1))),
);

export function readWeights(
  block: BitReader,
  bits: number,
  { anchors }: Partition,
  weights: Uint8Array,
): void {
  const byIndex = WEIGHTS[bits];
  for (let texel = 0; texel < 16; texel++)
    weights[texel] = byIndex[block.read(bits - ((anchors >> texel) & 1))];
}

/** `words` are those of `partitionTable`: a subset's texels, and above them its anchor. */
export function partitionOf(words: number[]): Partition {
  return {
    subsets: Uint8Array.from({ length: 16 }, (_, texel) => words.findIndex((word) => (word >> texel) & 1)),
    anchors: words.reduce((anchors, word) => anchors | (1 << (word >> 16)), 0),
  };
}

/** By the number of subsets, then by the partition's number. */
export const partitions: () => Partition[][] = once(() => {
  const table = [...partitionTable()];
  const withSubsets = (subsets: number, first: number): Partition[] =>
    Array.from({ length: 64 }, (_, number) =>
      partitionOf(table.slice(3 * (first + number)).slice(0, subsets)),
    );
  return [[], [partitionOf([0xffff])], withSubsets(2, 0), withSubsets(3, 64)];
});

export function interpolated(first: number, second: number, weight: number): number {
  return first + (((second - first) * weight + 32) >> 6);
}
