// BC6H. One subset and the most promising partitions are fitted roughly, and the best of those thoroughly.

import { lanesOf, sumOf } from '../../shared/lanes.as';
import { params, word } from '../../shared/memory.as';
import { add, and, lesser, loadVec, magnitude, mul, shr, splat, storeVec, sub } from '../../shared/vector.as';
import {
  BC6H_MODES,
  Bc6hParams,
  FIRST_PARTITIONED_MODE,
  LineSearch,
  NO_KEY,
  ONE_SUBSET,
} from '../../structs.as.generated';
import { chooseHalfIndices, decodedHalves, fitHalves, loadHalves, unitBits } from './bc6h-indices.as';
import {
  ENDPOINTS_BYTES,
  halfOf,
  makeStorable,
  putBc6hEndpoints,
  storeNearestCodes,
  unquantized,
  valueOf,
} from './bc6h-modes.as';
import { DECODED, encodeBlocks, hasTexel, inside, put } from '../block.as';
import { INDICES } from '../lines/indices.as';
import { principalAxis } from '../lines/moments.as';
import { rankPartitions, subsetWord } from '../lines/partitions.as';
import { clearRanking, keyAt, rank, RANKING_BYTES } from '../lines/ranking.as';
import { project, startIndices } from '../lines/starts.as';

// A fit is its codes, then its indices, the place of its mode, and its error.
const FIT_INDICES = ENDPOINTS_BYTES;
const FIT_PLACE = FIT_INDICES + 64;
const FIT_ERROR = FIT_PLACE + 4;
const FIT_BYTES = FIT_PLACE + 16;

const TRIAL = memory.data(FIT_BYTES, 16);
const ROUND = memory.data(FIT_BYTES, 16);
const FITTED = memory.data(FIT_BYTES, 16);
const BEST = memory.data(FIT_BYTES, 16);

const HALVES = memory.data(ENDPOINTS_BYTES, 16);
const VALUES = memory.data(ENDPOINTS_BYTES, 16);
const PARTITIONS = memory.data(RANKING_BYTES, 16);
const CANDIDATES = memory.data(RANKING_BYTES, 16);
const MODES = memory.data(RANKING_BYTES, 16);

function options(): Bc6hParams {
  return changetype<Bc6hParams>(params);
}

function errorOf(fit: usize): i32 {
  return load<i32>(fit, FIT_ERROR);
}

function keepBetter(kept: usize, fit: usize): bool {
  const better = errorOf(fit) < errorOf(kept);
  if (better) for (let at: u32 = 0; at < <u32>FIT_BYTES / 16; at++) storeVec(kept, at, loadVec(fit, at));
  return better;
}

function subsetCount(candidate: u32): u32 {
  return candidate === ONE_SUBSET ? 1 : 2;
}

function lastIndexOf(candidate: u32): i32 {
  return candidate === ONE_SUBSET ? 15 : 7;
}

/** Empty where there is no such subset. */
function subsetOf(candidate: u32, which: u32): u32 {
  return which < subsetCount(candidate) ? subsetWord(subsetCount(candidate), candidate, which) : 0;
}

/** Tries the codes of `TRIAL`. */
function tryMode(candidate: u32, place: u32, fit: usize): void {
  let error = 0;
  for (let which: u32 = 0; which < subsetCount(candidate); which++) {
    const first = unquantized(place, loadVec(TRIAL, 2 * which));
    const second = unquantized(place, loadVec(TRIAL, 2 * which + 1));
    error += chooseHalfIndices(
      first,
      second,
      subsetOf(candidate, which),
      lastIndexOf(candidate),
      TRIAL + FIT_INDICES,
    );
  }
  store<u32>(TRIAL, place, FIT_PLACE);
  store<i32>(TRIAL, error, FIT_ERROR);
  keepBetter(fit, TRIAL);
}

function rankModes(candidate: u32): void {
  clearRanking(MODES);
  const end = candidate === ONE_SUBSET ? FIRST_PARTITIONED_MODE : BC6H_MODES;
  for (let place: u32 = candidate === ONE_SUBSET ? 0 : FIRST_PARTITIONED_MODE; place < end; place++) {
    storeNearestCodes(place, VALUES, TRIAL);
    let misses = splat(0);
    for (let at: u32 = 0; at < 4; at++) {
      const miss = magnitude(sub(halfOf(unquantized(place, loadVec(TRIAL, at))), loadVec(HALVES, at)));
      const units = lesser(shr(miss, unitBits), splat(2047));
      misses = add(misses, mul(units, units));
    }
    rank(MODES, 16 * sumOf(misses) + place);
  }
}

/** Fits endpoints to `INDICES`, and tries the modes that come nearest to those. The result is `ROUND`. */
function refit(candidate: u32): void {
  fitHalves(subsetOf(candidate, 0), lastIndexOf(candidate), HALVES);
  if (subsetOf(candidate, 1) & inside) fitHalves(subsetOf(candidate, 1), lastIndexOf(candidate), HALVES + 32);
  else memory.copy(HALVES + 32, HALVES, 32);
  for (let end: u32 = 0; end < 4; end++) storeVec(VALUES, end, valueOf(loadVec(HALVES, end)));
  rankModes(candidate);
  store<i32>(ROUND, NO_KEY, FIT_ERROR);
  for (let turn: u32 = 0; turn < options().triedModes; turn++) {
    const place = keyAt(MODES, turn) & 15;
    storeNearestCodes(place, VALUES, TRIAL);
    tryMode(candidate, place, ROUND);
  }
}

/** Moves each code of `FITTED` down and up. */
function nudgeCodes(candidate: u32): void {
  const place = load<u32>(FITTED, FIT_PLACE);
  for (let turn: u32 = 0; turn < 12 * subsetCount(candidate); turn++) {
    const step = and(splat(turn & 1 ? 1 : -1), lanesOf(1 << ((turn / 2) % 3)));
    for (let end: u32 = 0; end < 4; end++)
      storeVec(TRIAL, end, end === turn / 6 ? add(loadVec(FITTED, end), step) : loadVec(FITTED, end));
    makeStorable(place, TRIAL);
    tryMode(candidate, place, FITTED);
  }
}

/** The result is `FITTED`. */
function fitCandidate(candidate: u32, search: LineSearch): void {
  store<i32>(FITTED, NO_KEY, FIT_ERROR);
  for (let start: u32 = 0; start < search.starts && errorOf(FITTED) > 0; start++) {
    for (let which: u32 = 0; which < subsetCount(candidate); which++) {
      const texels = subsetOf(candidate, which) & inside;
      project(texels, principalAxis(texels, splat(-1)));
      startIndices(texels, lastIndexOf(candidate), search, start);
    }
    let before = <i32>NO_KEY;
    for (let round: u32 = 0; round < search.rounds; round++) {
      refit(candidate);
      keepBetter(FITTED, ROUND);
      if (errorOf(ROUND) >= before) break;
      before = errorOf(ROUND);
      for (let row: u32 = 0; row < 4; row++) storeVec(INDICES, row, loadVec(ROUND + FIT_INDICES, row));
    }
  }
  for (let nudge: u32 = 0; nudge < search.nudges && errorOf(FITTED) > 0; nudge++) {
    const before = errorOf(FITTED);
    nudgeCodes(candidate);
    if (errorOf(FITTED) === before) break;
  }
}

function packBc6h(block: usize, candidate: u32): void {
  const place = load<u32>(BEST, FIT_PLACE);
  const second = subsetOf(candidate, 1);
  putBc6hEndpoints(block, place, BEST);
  put(block, candidate, candidate === ONE_SUBSET ? 0 : 5);
  for (let end: u32 = 0; end < 4; end++) storeVec(VALUES, end, unquantized(place, loadVec(BEST, end)));
  for (let texel: u32 = 0; texel < 16; texel++) {
    const index = hasTexel(inside, texel) ? word(BEST + FIT_INDICES, texel) : 0;
    put(block, index, 5 - subsetCount(candidate) - u32(texel === 0 || texel === second >> 16));
    const values = VALUES + (hasTexel(second, texel) ? 32 : 0);
    storeVec(
      DECODED,
      texel,
      decodedHalves(loadVec(values, 0), loadVec(values, 1), lastIndexOf(candidate), index),
    );
  }
}

function encodeBlock(block: usize): void {
  loadHalves();
  rankPartitions(PARTITIONS, 2, 0, options().partitions > 0 ? 32 : 0);
  clearRanking(CANDIDATES);
  for (let turn: u32 = 0; turn <= options().partitions; turn++) {
    const candidate = turn === 0 ? ONE_SUBSET : keyAt(PARTITIONS, turn - 1) & 63;
    fitCandidate(candidate, options().rough);
    rank(CANDIDATES, (min(errorOf(FITTED), 0x1ffffff) << 6) | candidate);
  }
  let winner: u32 = 0;
  store<i32>(BEST, NO_KEY, FIT_ERROR);
  for (let turn: u32 = 0; turn < options().finalists; turn++) {
    const candidate = keyAt(CANDIDATES, turn) & 63;
    fitCandidate(candidate, options().thorough);
    if (keepBetter(BEST, FITTED)) winner = candidate;
  }
  packBc6h(block, winner);
}

export function encodeBc6h(): void {
  encodeBlocks(16, encodeBlock);
}
