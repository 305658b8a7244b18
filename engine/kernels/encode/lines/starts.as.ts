// First guesses at the indices, from where each texel lies along the principal axis.

import { choose, clamp, greatestOf, lanesOf, leastOf } from '../../shared/lanes.as';
import {
  add,
  greater,
  halvesXy,
  halvesZw,
  lesser,
  loadVec,
  mul,
  shr,
  splat,
  storeVec,
  sub,
  Vec,
} from '../../shared/vector.as';
import { LineSearch, NO_KEY } from '../../structs.as.generated';
import { dotRow, INDICES } from './indices.as';

const PLACES = memory.data(64, 16);
let low: i32 = 0;
let range: i32 = 0;

export function project(texels: u32, axis: Vec): void {
  const xy = halvesXy(axis);
  const zw = halvesZw(axis);
  let lows = splat(NO_KEY);
  let highs = splat(-NO_KEY);
  for (let row: u32 = 0; row < 4; row++) {
    const own = lanesOf(texels >> (4 * row));
    const places = dotRow(row, xy, zw);
    storeVec(PLACES, row, places);
    lows = choose(lows, lesser(lows, places), own);
    highs = choose(highs, greater(highs, places), own);
  }
  low = leastOf(lows);
  range = greatestOf(highs) - low;
}

/** Writes `INDICES`. Texels at one place take index 1, where the palette is finer than the endpoints' codes. */
export function startIndices(texels: u32, lastIndex: i32, search: LineSearch, start: u32): void {
  const byte = <i32>load<u8>(changetype<usize>(search.insets) + start);
  const firstInset = (byte & 15) - 4;
  const secondInset = (byte >> 4) - 4;
  const quarters = max(4 * lastIndex - firstInset - secondInset, 1);
  const scale = splat((quarters << 20) / max(range, 1));
  const offset = splat(((range > 0 ? firstInset : 4) + 2) << 20);
  for (let row: u32 = 0; row < 4; row++) {
    const nearest = shr(add(mul(sub(loadVec(PLACES, row), splat(low)), scale), offset), 22);
    const indices = clamp(nearest, splat(0), splat(lastIndex));
    storeVec(INDICES, row, choose(loadVec(INDICES, row), indices, lanesOf(texels >> (4 * row))));
  }
}
