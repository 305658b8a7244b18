// What BC6H and BC7 share: fields that cross bytes, partitions, and indices that weigh two endpoints.

import { partitionTable } from '../encode/lines/partitions.ts';
import { once } from '../shared/pass.ts';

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

/** Reads a block of 128 bits from its lowest bit up. */
export class BitReader {
  readonly #words = new Int32Array(5);
  #position = 0;

  start(file: DataView, at: number): void {
    for (let word = 0; word < 4; word++) this.#words[word] = file.getInt32(at + 4 * word, true);
    this.#position = 0;
  }

  read(bits: number): number {
    const word = this.#position >> 5;
    const shift = this.#position & 31;
    this.#position += bits;
    // In two shifts, since one of 32 would be one of 0.
    return (
      ((this.#words[word] >>> shift) | ((this.#words[word + 1] << 1) << (31 - shift))) & ((1 << bits) - 1)
    );
  }

  readWeights(bits: number, { anchors }: Partition, weights: Uint8Array): void {
    const byIndex = WEIGHTS[bits];
    for (let texel = 0; texel < 16; texel++)
      weights[texel] = byIndex[this.read(bits - ((anchors >> texel) & 1))];
  }
}

/** `words` are those of `partitionTable`: a subset's texels, and above them its anchor. */
function partitionOf(words: number[]): Partition {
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
