// UASTC's partitions, from the Khronos Data Format Specification. Each is one of BC7's, and is written as its number
// there, and then the subset that each of BC7's subsets belongs to.

import { partitionTable } from '../lines/partitions.ts';

const LISTS = {
  two: `0:01 1:01 2:10 3:01 4:10 5:01 6:10 7:10 8:01 9:10 10:01 11:10 12:10 13:10 14:01
    15:10 17:10 18:10 19:01 20:01 21:01 22:10 23:10 24:01 25:10 26:01 29:10 32:10 33:10 52:10`,
  twoOfThree: `10:010 11:010 0:100 2:010 8:101 13:010 1:011 33:011 40:100 20:010
    21:001 58:100 3:001 32:011 59:110 34:100 20:110 14:010 31:100`,
  three: '4:012 8:102 9:102 10:120 11:120 12:012 13:021 20:201 35:201 36:102 57:012',
};

export interface Partitions {
  subsets: number;
  firstVariant: number;
  variants: number;
}

/** In the table, mode 7's partitions follow the others of two subsets. */
export const PARTITIONS: Record<keyof typeof LISTS, Partitions> = {
  two: { subsets: 2, firstVariant: 0, variants: 30 },
  twoOfThree: { subsets: 2, firstVariant: 30, variants: 19 },
  three: { subsets: 3, firstVariant: 0, variants: 11 },
};

/** A subset's anchor is its first texel. */
function subsetWords(partition: string): number[] {
  const [number, owners] = partition.split(':');
  const inBc7 = partitionTable().subarray(3 * (64 * (owners.length - 2) + Number(number)));
  const masks = [0, 0, 0];
  for (const [subset, owner] of owners.split('').entries()) masks[Number(owner)] |= inBc7[subset] & 0xffff;
  return masks.map((mask) => mask && mask | (Math.log2(mask & -mask) << 16));
}

/** Laid out as `partitionTable` is. */
export function uastcPartitionTable(): Uint32Array {
  const wordsOf = (list: string): number[] => list.split(/\s+/).flatMap(subsetWords);
  const table = new Uint32Array(3 * (64 + PARTITIONS.three.variants));
  table.set(wordsOf(`${LISTS.two} ${LISTS.twoOfThree}`));
  table.set(wordsOf(LISTS.three), 3 * 64);
  return table;
}
