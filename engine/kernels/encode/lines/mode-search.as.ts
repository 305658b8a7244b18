// The search of BC7 and UASTC. Each mode's most promising variants are fitted roughly, and the best of those thoroughly.

import { lanesOf, sumOf } from '../../shared/lanes.as';
import { splat, storeVec, sub, vec4, w } from '../../shared/vector.as';
import {
  LineMode,
  LineSearch,
  ModeSearch,
  MOST_RANKED_ERROR,
  NO_KEY,
  PENALTY,
} from '../../structs.as.generated';
import { blockParams, hasTexel, inside, TEXELS } from '../block.as';
import { fit, fitLine, resetFit, tryCodes } from './fit.as';
import { CODES_BYTES, lineCount, loneChannel, setLine, sides } from './line-modes.as';
import { codesBelow, line } from './line.as';
import { estimatedError, setTexels } from './moments.as';
import { rankPartitions } from './partitions.as';
import { clearRanking, keyAt, rank, RANKING_BYTES } from './ranking.as';

const VARIANTS = memory.data(RANKING_BYTES, 16);
const CANDIDATES = memory.data(RANKING_BYTES, 16);
const FITTED_CODES = memory.data(CODES_BYTES, 16);
export const BEST_CODES = memory.data(CODES_BYTES, 16);

/** A candidate is a mode's place in 5 bits, above a variant in 6. */
let bestCandidate: i32 = 0;
let bestError: i32 = 0;

let leastAlpha: i32 = 0;
let mostAlpha: i32 = 0;
/** In a mode that has no alpha. */
let alphaError: i32 = 0;
/** 1 where alpha must keep its own line to stay on its side. */
let rotations: u32 = 0;

function readAlpha(): void {
  const threshold = blockParams().alphaThreshold;
  let between = 0;
  let high = 0;
  leastAlpha = 255;
  mostAlpha = alphaError = 0;
  for (let texel: u32 = 0; texel < 16; texel++) {
    const alpha = load<i32>(TEXELS + 16 * texel, 12);
    between |= (alpha + 1) & 254;
    high |= i32(alpha >= max(threshold, 1)) << texel;
    leastAlpha = min(leastAlpha, alpha);
    mostAlpha = max(mostAlpha, alpha);
    if (hasTexel(inside, texel)) alphaError += (255 - alpha) * (255 - alpha);
  }
  const free = between !== 0 && threshold === 0;
  sides.high = free ? 0 : high;
  sides.lowMost = free ? 255 : between ? threshold - 1 : 0;
  sides.highLeast = between ? threshold : 255;
  rotations = free || (between === 0 && leastAlpha === mostAlpha) ? 4 : 1;
  if (!free && high !== 0xffff) alphaError = PENALTY;
}

function isGrey(): bool {
  for (let at = TEXELS; at < TEXELS + 256; at += 16)
    if (load<i32>(at) !== load<i32>(at, 4) || load<i32>(at) !== load<i32>(at, 8)) return false;
  return true;
}

function rankRotations(mode: LineMode): void {
  const end = min<u32>(mode.firstVariant + mode.ranked, mode.alphaBits > 0 ? rotations : 4);
  clearRanking(VARIANTS);
  for (let rotation = mode.firstVariant; rotation < end; rotation++) {
    const lone = 1 << loneChannel(rotation);
    const error =
      estimatedError(inside, lanesOf(~lone), mode.indexBits) +
      estimatedError(inside, lanesOf(lone), mode.loneIndexBits);
    rank(VARIANTS, (error << 6) | rotation);
  }
}

/** Keeps the fit if it is the best so far, and returns its error. It stops once that reaches `bound`. */
function tryCandidate(mode: LineMode, candidate: i32, search: LineSearch, bound: i32): i32 {
  let error = mode.alphaBits > 0 ? 0 : alphaError;
  for (let which: u32 = 0; which < lineCount(mode) && error < bound; which++) {
    setLine(mode, candidate & 63, which);
    fit.first = fit.second = splat(0);
    if (line.texels !== 0) {
      resetFit();
      fitLine(search);
      // Least squares may put an end of alpha's own line on the wrong side, which the ends of its range are not.
      if (fit.error > 0 && rotations === 1 && sumOf(line.largestCodes) === w(line.largestCodes)) {
        const above = sub(line.largestCodes, codesBelow(vec4(0, 0, 0, 255 - mostAlpha)));
        tryCodes(codesBelow(vec4(0, 0, 0, leastAlpha)), above);
      }
      error += fit.error + ((fit.error * mode.handicap) >> 4);
    }
    storeVec(FITTED_CODES, 2 * which, fit.first);
    storeVec(FITTED_CODES, 2 * which + 1, fit.second);
  }
  if (error < bestError) {
    bestCandidate = candidate;
    bestError = error;
    memory.copy(BEST_CODES, FITTED_CODES, CODES_BYTES);
  }
  return error;
}

/** By their errors after a rough fit. */
function rankCandidates(search: ModeSearch): void {
  let rankedFor: u32 = 0;
  clearRanking(CANDIDATES);
  for (let place: u32 = 0; place < search.modeCount; place++) {
    const mode = search.modes[place];
    const floor = mode.leastError + (mode.alphaBits > 0 ? 0 : alphaError);
    if (floor >= bestError || (mode.translucent && alphaError === 0) || (mode.grey && !isGrey())) continue;
    const wanted = (mode.subsets << 16) | (mode.firstVariant << 8) | mode.ranked;
    if (mode.loneIndexBits > 0) rankRotations(mode);
    else if (mode.subsets === 1) storeVec(VARIANTS, 1, splat(0));
    else if (wanted !== rankedFor) rankPartitions(VARIANTS, mode.subsets, mode.firstVariant, mode.ranked);
    rankedFor = wanted;
    for (let turn: u32 = 0; turn < mode.fitted; turn++) {
      const key = keyAt(VARIANTS, turn);
      // The estimate is far too high for a block of two colours, so only half of it counts, and not against the first.
      if (key === NO_KEY || (turn > 0 && floor + (key >> 11) >= bestError)) break;
      const candidate = (place << 6) | (key & 63);
      const bound = min(bestError + (bestError >> 2), <i32>PENALTY / 2);
      const error = tryCandidate(mode, candidate, search.rough, bound);
      if (error < bound) rank(CANDIDATES, (min<i32>(error, MOST_RANKED_ERROR) << 11) | candidate);
    }
  }
}

/** Returns the best candidate, and sets `BEST_CODES`. */
export function searchModes(search: ModeSearch): i32 {
  setTexels(TEXELS);
  readAlpha();
  bestError = PENALTY / 2;
  rankCandidates(search);
  for (let turn: u32 = 0; turn < search.finalists && bestError > 0; turn++) {
    const key = keyAt(CANDIDATES, turn);
    if (key === NO_KEY || key >> 11 > bestError + (bestError >> 2)) break;
    tryCandidate(search.modes[(key & 2047) >> 6], key & 2047, search.thorough, bestError);
  }
  return bestCandidate;
}
