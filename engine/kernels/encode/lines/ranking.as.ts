// The eight least keys so far, in order. A key is an error above the number of its candidate, which breaks ties.

import { word } from '../../shared/memory.as';
import { greater, lesser, loadVec, splat, storeVec } from '../../shared/vector.as';
import { NO_KEY } from '../../structs.as.generated';

/** A ranking takes this much static memory. Its keys follow a 0. */
export const RANKING_BYTES = 48;

export function clearRanking(ranking: usize): void {
  storeVec(ranking, 1, splat(NO_KEY));
  storeVec(ranking, 2, splat(NO_KEY));
}

export function keyAt(ranking: usize, place: u32): i32 {
  return word(ranking + 16, place);
}

export function rank(ranking: usize, key: i32): void {
  const second = lesser(loadVec(ranking, 2), greater(loadVec(ranking + 28), splat(key)));
  storeVec(ranking, 1, lesser(loadVec(ranking, 1), greater(loadVec(ranking + 12), splat(key))));
  storeVec(ranking, 2, second);
}
