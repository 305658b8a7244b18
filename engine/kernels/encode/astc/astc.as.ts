// ASTC. Each family's most promising layouts have their block modes ranked, and the first of those are fitted.

import { lanesOf, sumOf } from '../../shared/lanes.as';
import { lookUp } from '../../shared/memory.as';
import { add, and, divide, splat, storeVec } from '../../shared/vector.as';
import { ASTC_FAMILIES, AstcFamily, NO_KEY, NUMBER_BITS, ONE_PLANE, WHOLE } from '../../structs.as.generated';
import { encodeBlocks, forgetAllVectors } from '../block.as';
import { SUMS } from '../lines/covariance.as';
import { keyAt, RANKING_BYTES } from '../lines/ranking.as';
import {
  best,
  budgetOf,
  candidate,
  ENDS,
  hasSides,
  highLeast,
  keepCandidate,
  lowMost,
  pointCount,
  readBlock,
  returnToBest,
  setLayout,
  texelCount,
} from './candidate.as';
import { aimEndpoints, quantizeEndpoints } from './endpoints.as';
import { project } from './ideal.as';
import {
  countOf,
  keyShift,
  loneChannelOf,
  momentOf,
  numberOf,
  patternOf,
  rankLayouts,
  scaleKeysTo,
  takeMoments,
  takeMomentsIn,
} from './layouts.as';
import { firstMode, nearBest, ownError, rankModes } from './modes.as';
import { packAstc } from './pack.as';
import { options } from './tables.as';
import { blockError, improveWeights, startWeights } from './weights.as';

const LAYOUTS = memory.data(RANKING_BYTES, 16);
const MODES = memory.data(RANKING_BYTES, 16);

function refine(): void {
  let before = <i32>NO_KEY;
  for (let round: u32 = 0; round < options().rounds; round++) {
    forgetAllVectors();
    for (let subset: u32 = 0; subset < candidate.subsets; subset++) {
      aimEndpoints(subset);
      quantizeEndpoints(subset);
    }
    candidate.error = blockError();
    if (round === 0 && ownError(candidate.error) > nearBest(5)) return;
    const gained = improveWeights();
    candidate.error -= gained;
    if (candidate.error < best.error) keepCandidate();
    if (gained === 0 || candidate.error >= before || ownError(candidate.error) > nearBest(1)) return;
    before = candidate.error;
  }
}

function tryMode(number: u32): void {
  candidate.mode = lookUp(firstMode() + (number >> 2));
  candidate.endpointMode = number & 3;
  candidate.endpointRange = sumOf(and(budgetOf(candidate.mode), lanesOf(1 << (number & 3)))) & 31;
  for (
    let start: u32 = 0;
    start < options().starts && (start === 0 || candidate.error <= nearBest(2));
    start++
  ) {
    startWeights(options().insets[u32(pointCount() < texelCount)][start]);
    refine();
  }
}

function tryLayout(family: AstcFamily, number: u32, keepSides: bool): void {
  forgetAllVectors();
  setLayout(family.subsets, patternOf(family, number), loneChannelOf(family, number));
  takeMoments(candidate.subsets, candidate.pattern);
  project(keepSides);
  rankModes(MODES);
  for (let turn: u32 = 0; turn < options().modes; turn++) {
    const key = keyAt(MODES, turn);
    if (key === NO_KEY || (key >> NUMBER_BITS) << keyShift >= 16 * nearBest(4)) return;
    tryMode(numberOf(key));
  }
}

function startWithOneColor(): void {
  takeMomentsIn(WHOLE, 0);
  setLayout(0, 0, ONE_PLANE);
  const mean = divide(add(momentOf(WHOLE, SUMS), splat(countOf(WHOLE) >> 1)), countOf(WHOLE));
  storeVec(ENDS, 0, mean);
  storeVec(ENDS, 1, mean);
  candidate.error = blockError();
  keepCandidate();
  scaleKeysTo(ownError(best.error));
}

function encodeBlock(block: usize): void {
  readBlock();
  startWithOneColor();
  // Alphas of 0 and 255 need the ends of their line in every layout.
  const binary = hasSides && highLeast - lowMost > 1;
  for (let place: u32 = 0; place < ASTC_FAMILIES; place++) {
    const family = options().families[place];
    const bySides = family.bySides === 1;
    if (family.fitted === 0 || best.error <= family.leastError || (bySides && (binary || !hasSides)))
      continue;
    rankLayouts(LAYOUTS, family);
    for (let turn: u32 = 0; turn < family.fitted && best.error > family.leastError; turn++)
      tryLayout(family, numberOf(keyAt(LAYOUTS, turn)), binary || bySides);
  }
  returnToBest();
  packAstc(block);
}

export function encodeAstc(): void {
  encodeBlocks(16, encodeBlock);
}
