// The search for a line's endpoints.

import { lanesOf, leastOf, sumOf } from '../../shared/lanes.as';
import { add, and, greater, isBelow, lesser, loadVec, splat, sub, Vec } from '../../shared/vector.as';
import { LineSearch, NO_KEY, NO_P_BITS } from '../../structs.as.generated';
import { OWN, SUMS } from './covariance.as';
import { fitEndpoints, SOLVED } from './endpoints.as';
import { chooseIndices } from './indices.as';
import { line } from './line.as';
import { moment, principalAxis } from './moments.as';
import { project, startIndices } from './starts.as';

@unmanaged
class Fit {
  first!: Vec;
  second!: Vec;
  /** The sum of squared differences from the decoded texels. */
  error!: i32;
  /** The sum of the texels' own squares. */
  squares!: i32;
}

/** The best codes so far for `line`. */
export const fit = changetype<Fit>(memory.data(offsetof<Fit>(), 16));

function lineChannels(): Vec {
  return isBelow(splat(0), line.largestCodes);
}

export function resetFit(): void {
  fit.error = NO_KEY;
  fit.squares = sumOf(and(moment(line.texels, OWN), lineChannels()));
}

/** Returns their error. */
export function tryCodes(first: Vec, second: Vec): i32 {
  const error = fit.squares + chooseIndices(first, second);
  if (error < fit.error) {
    fit.error = error;
    fit.first = first;
    fit.second = second;
  }
  return error;
}

/** Moves each code down and up, keeping its P-bit. */
function nudge(): void {
  for (let turn = 0; turn < 16; turn++) {
    const size = (line.pBits === NO_P_BITS ? 1 : 2) * (turn & 1 ? 1 : -1);
    const step = and(splat(size), lanesOf(line.grey && turn < 12 ? 7 : 1 << (turn >> 2)));
    const first = turn & 2 ? fit.first : add(fit.first, step);
    const second = turn & 2 ? add(fit.second, step) : fit.second;
    const room = lesser(lesser(first, second), sub(line.largestCodes, greater(first, second)));
    if (leastOf(room) >= 0) tryCodes(first, second);
  }
}

/** Improves on `fit`. The line must have texels. */
export function fitLine(search: LineSearch): void {
  const total = and(moment(line.texels, SUMS), lineChannels());
  const totalSquares = and(moment(line.texels, OWN), lineChannels());
  project(line.texels, principalAxis(line.texels, lineChannels()));
  for (let start: u32 = 0; start < search.starts && fit.error > 0; start++) {
    startIndices(line.texels, line.lastIndex, search, start);
    let before = <i32>NO_KEY;
    for (let round: u32 = 0; round < search.rounds; round++) {
      fitEndpoints(total, totalSquares);
      const error = tryCodes(loadVec(SOLVED, 0), loadVec(SOLVED, 1));
      if (error >= before) break;
      before = error;
    }
  }
  for (let nudges: u32 = 0; nudges < search.nudges && fit.error > 0; nudges++) {
    const before = fit.error;
    nudge();
    if (fit.error === before) break;
  }
}
