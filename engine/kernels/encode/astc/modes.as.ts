// Ranks a layout's block modes without fitting them. astc-modes.wgsl says how.

import { choose, leastOf } from '../../shared/lanes.as';
import { lookUp } from '../../shared/memory.as';
import { add, and, isBelow, loadVec, mul, shr, splat, vec4 } from '../../shared/vector.as';
import {
  ASTC_PENALTY,
  FINEST_RANGE,
  GREY_ENDS,
  MEASURED_LEVELS,
  NO_KEY,
  OFFSET_ENDS,
  WHOLE,
} from '../../structs.as.generated';
import { clearRanking, rank } from '../lines/ranking.as';
import { best, budgetOf, candidate, planeCount, texelCount } from './candidate.as';
import { aimEndpoints, quantizeEndpoints } from './endpoints.as';
import { bySides, gridError, roundingError, squaredLengths } from './ideal.as';
import { countOf, keysOf } from './layouts.as';
import { gridOf, tables, weightRangeOf } from './tables.as';
import { blockError, infillIdeal } from './weights.as';

/** For each endpoint mode: 16 times the error with ideal weights and the finest endpoints. */
const LINE_ERRORS = memory.data(16, 16);

export function ownError(error: i32): i32 {
  return error & (ASTC_PENALTY - 1);
}

/** A little above the best error so far. */
export function nearBest(sixteenths: i32): i32 {
  const error = min<i32>(best.error, ASTC_PENALTY);
  return error + ((error * sixteenths) >> 4);
}

function takeLineErrors(): void {
  infillIdeal();
  for (let subset: u32 = 0; subset < candidate.subsets; subset++) aimEndpoints(subset);
  candidate.endpointRange = FINEST_RANGE;
  for (let endpointMode = GREY_ENDS; endpointMode <= OFFSET_ENDS; endpointMode++) {
    candidate.endpointMode = endpointMode;
    for (let subset: u32 = 0; subset < candidate.subsets; subset++) quantizeEndpoints(subset);
    store<i32>(LINE_ERRORS + 4 * endpointMode, 16 * ownError(blockError()));
  }
}

export function firstMode(): u32 {
  return tables().modes[planeCount() - 1];
}

/** A key's number is a mode's place after `firstMode`, above its endpoint mode in 2 bits. */
export function rankModes(ranking: usize): void {
  takeLineErrors();
  clearRanking(ranking);
  const ofLines = loadVec(LINE_ERRORS);
  const bound = 16 * nearBest(4);
  const room = bound - leastOf(ofLines);
  const first = firstMode();
  let lastGrid: u32 = ~0;
  let ofGrid = 0;
  for (let at = first, end = tables().modes[planeCount()]; at < end && room > 0; at++) {
    const mode = lookUp(at);
    const grid = gridOf(mode);
    const full = grid.size.x * grid.size.y === texelCount;
    // Only a weight of its own is sure to put an alpha on its side.
    if (bySides && !full) break;
    if (!full && mode >> 22 !== lastGrid) {
      lastGrid = mode >> 22;
      ofGrid = gridError(grid);
    }
    if (ofGrid >= room) continue;
    const levels = tables().ranges[weightRangeOf(mode)].levels;
    let ofWeights = (squaredLengths / (256 * levels * levels)) * grid.noise;
    if (full && levels <= <i32>MEASURED_LEVELS) ofWeights = min(ofWeights, roundingError(levels));
    if (ofGrid + ofWeights >= room) continue;
    const budget = budgetOf(mode);
    const ofEndpoints = shr(mul(shr(budget, 5), splat(countOf(WHOLE))), 4);
    const errors = add(add(ofLines, splat(ofGrid + ofWeights)), ofEndpoints);
    const usable = and(
      and(isBelow(errors, splat(bound)), isBelow(splat(0), budget)),
      vec4(-1, -1, -1, i32(bySides) - 1),
    );
    const keys = keysOf(errors, add(splat(4 * (at - first)), vec4(0, 1, 2, 3)));
    rank(ranking, leastOf(choose(splat(NO_KEY), keys, usable)));
  }
}
