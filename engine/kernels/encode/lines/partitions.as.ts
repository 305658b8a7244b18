// The table holds the partitions: see partitions.ts.

import { lookUp } from '../../shared/memory.as';
import { inside } from '../block.as';
import { estimatedError } from './moments.as';
import { clearRanking, rank } from './ranking.as';
import { splat } from '../../shared/vector.as';

/** A bit for each of the subset's texels, and above them the number of its anchor. */
export function subsetWord(subsets: u32, partition: u32, subset: u32): u32 {
  return subsets === 1 ? 0xffff : lookUp(3 * (64 * (subsets - 2) + partition) + subset);
}

/** Of `count` partitions from `first` on, by their estimated errors. The keys hold a partition's number in 6 bits. */
export function rankPartitions(ranking: usize, subsets: u32, first: u32, count: u32): void {
  clearRanking(ranking);
  for (let partition = first; partition < first + count; partition++) {
    let error = 0;
    for (let subset: u32 = 0; subset < subsets; subset++) {
      const mask = subsetWord(subsets, partition, subset) & inside;
      error += inline.always(estimatedError(mask, splat(-1), 3));
    }
    rank(ranking, (error << 6) | partition);
  }
}
