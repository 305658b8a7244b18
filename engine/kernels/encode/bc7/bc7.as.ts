// BC7. Each mode's most promising variants are fitted roughly, and the best of those thoroughly.

import { lanesOf, sumOf } from '../../shared/lanes.as';
import { params } from '../../shared/memory.as';
import { splat, storeVec, sub, vec4, w } from '../../shared/vector.as';
import { BC7_MODES, Bc7Mode, Bc7Params, LineSearch, NO_KEY, PENALTY } from '../../structs.as.generated';
import { CODES_BYTES, lineCount, loneChannel, packBc7, setLine, sides } from './bc7-modes.as';
import { blockParams, encodeBlocks, hasTexel, inside, TEXELS } from '../block.as';
import { codesBelow } from '../lines/endpoints.as';
import { fit, fitLine, resetFit, tryCodes } from '../lines/fit.as';
import { line } from '../lines/indices.as';
import { estimatedError, setTexels } from '../lines/moments.as';
import { rankPartitions } from '../lines/partitions.as';
import { clearRanking, keyAt, rank, RANKING_BYTES } from '../lines/ranking.as';

const VARIANTS = memory.data(RANKING_BYTES, 16);
const CANDIDATES = memory.data(RANKING_BYTES, 16);
const FITTED_CODES = memory.data(CODES_BYTES, 16);
const BEST_CODES = memory.data(CODES_BYTES, 16);

/** A candidate is a mode's place in 4 bits, above a variant in 6. */
let bestCandidate: i32 = 0;
let bestError: i32 = 0;

let leastAlpha: i32 = 0;
let mostAlpha: i32 = 0;
/** In a mode that has no alpha. */
let alphaError: i32 = 0;
/** 1 where alpha must keep its own line to stay on its side. */
let rotations: u32 = 0;

function options(): Bc7Params {
  return changetype<Bc7Params>(params);
}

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

function rankRotations(mode: Bc7Mode): void {
  clearRanking(VARIANTS);
  for (let rotation: u32 = 0; rotation < rotations; rotation++) {
    const lone = 1 << loneChannel(rotation);
    const error =
      estimatedError(inside, lanesOf(~lone), mode.indexBits) +
      estimatedError(inside, lanesOf(lone), mode.loneIndexBits);
    rank(VARIANTS, (error << 6) | rotation);
  }
}

/** Keeps the fit if it is the best so far, and returns its error. It stops once that reaches `bound`. */
function tryCandidate(candidate: i32, search: LineSearch, bound: i32): i32 {
  const mode = options().modes[candidate >> 6];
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
      error += fit.error;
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
function rankCandidates(): void {
  let rankedFor: u32 = 0;
  clearRanking(CANDIDATES);
  memory.fill(VARIANTS, 0, RANKING_BYTES);
  for (let place: u32 = 0; place < BC7_MODES; place++) {
    const mode = options().modes[place];
    const floor = mode.leastError + (mode.alphaBits > 0 ? 0 : alphaError);
    // For opaque texels, mode 7 is mode 3 with fewer bits.
    if (mode.fitted === 0 || floor >= bestError || (mode.number === 7 && alphaError === 0)) continue;
    const ranking = 4 * mode.ranked + mode.subsets;
    if (mode.loneIndexBits > 0) rankRotations(mode);
    else if (mode.subsets > 1 && ranking !== rankedFor) rankPartitions(VARIANTS, mode.subsets, mode.ranked);
    rankedFor = ranking;
    for (let turn: u32 = 0; turn < mode.fitted; turn++) {
      const key = keyAt(VARIANTS, turn);
      // The estimate is far too high for a block of two colours, so only half of it counts, and not against the first.
      if (key === NO_KEY || (turn > 0 && floor + (key >> 11) >= bestError)) break;
      const candidate = (place << 6) | (key & 63);
      const bound = min(bestError + (bestError >> 2), <i32>PENALTY / 2);
      const error = tryCandidate(candidate, options().rough, bound);
      if (error < bound) rank(CANDIDATES, (error << 10) | candidate);
    }
  }
}

function encodeBlock(block: usize): void {
  setTexels(TEXELS);
  readAlpha();
  bestError = PENALTY / 2;
  rankCandidates();
  for (let turn: u32 = 0; turn < options().finalists && bestError > 0; turn++) {
    const key = keyAt(CANDIDATES, turn);
    if (key === NO_KEY || key >> 10 > bestError + (bestError >> 2)) break;
    tryCandidate(key & 1023, options().thorough, bestError);
  }
  packBc7(block, options().modes[bestCandidate >> 6], bestCandidate & 63, BEST_CODES);
}

export function encodeBc7(): void {
  encodeBlocks(16, encodeBlock);
}
