// The block that is being encoded, and a candidate for its encoding. astc-candidate.wgsl describes the fields.

import { lanesOf } from '../../shared/lanes.as';
import { lookUp, TABLE, word } from '../../shared/memory.as';
import { loadVec, Vec } from '../../shared/vector.as';
import { MOST_BLOCK_TEXELS, MOST_WEIGHTS, ONE_PLANE, OUTSIDE } from '../../structs.as.generated';
import { blockParams, hasTexel, insideHeight, insideWidth, TEXELS } from '../block.as';
import { gridOf, tables, weightBitsOf } from './tables.as';

@unmanaged
class Candidate {
  subsets!: u32;
  pattern!: u32;
  loneChannel!: u32;
  mode!: u32;
  endpointMode!: u32;
  endpointRange!: u32;
  error!: i32;
}

const CANDIDATE_BYTES = 224 + MOST_WEIGHTS;
const CURRENT = memory.data(CANDIDATE_BYTES, 16);
const BEST = memory.data(CANDIDATE_BYTES, 16);

export const candidate = changetype<Candidate>(CURRENT);
export const best = changetype<Candidate>(BEST);
/** Two vectors for each subset. `STORED` has the values, which become codes when the block is packed. */
export const ENDS = CURRENT + 32;
export const STORED = CURRENT + 128;
export const WEIGHTS = CURRENT + 224;

export let width: u32 = 0;
export let height: u32 = 0;
export let texelCount: u32 = 0;
export let maskWords: u32 = 0;

export const INSIDE_MASK = memory.data(20, 4);
const TEXEL_SUBSETS = memory.data(MOST_BLOCK_TEXELS);
export let opaque: bool = false;

export let hasSides: bool = false;
export let lowMost: i32 = 0;
export let highLeast: i32 = 0;

export function alphaOf(texel: u32): i32 {
  return load<i32>(TEXELS + 16 * texel, 12);
}

export function isHigh(texel: u32): bool {
  return alphaOf(texel) >= highLeast;
}

export function readBlock(): void {
  width = blockParams().blockSize.x;
  height = blockParams().blockSize.y;
  texelCount = width * height;
  maskWords = (texelCount + 31) >> 5;
  memory.fill(INSIDE_MASK, 0, 20);
  let between = 0;
  opaque = true;
  for (let y: u32 = 0; y < insideHeight; y++) {
    for (let texel = y * width; texel < y * width + insideWidth; texel++) {
      store<u32>(INSIDE_MASK + 4 * (texel >> 5), word(INSIDE_MASK, texel >> 5) | (1 << texel));
      between |= (alphaOf(texel) + 1) & 254;
      opaque = opaque && alphaOf(texel) === 255;
    }
  }
  const threshold = blockParams().alphaThreshold;
  hasSides = !opaque && texelCount <= MOST_WEIGHTS && (between === 0 || threshold > 0);
  lowMost = between ? threshold - 1 : 0;
  highLeast = between ? threshold : 255;
}

export function patternWords(subsets: u32): u32 {
  return 1 + (subsets - 1) * maskWords;
}

/** Where a pattern's mask lies in the table, for any subset but the first. */
export function maskOf(pattern: u32, subset: u32): u32 {
  return pattern + patternWords(subset);
}

export function subsetOf(texel: u32): u32 {
  return load<u8>(TEXEL_SUBSETS + texel);
}

export function setLayout(subsets: u32, pattern: u32, loneChannel: u32): void {
  candidate.subsets = subsets;
  candidate.pattern = pattern;
  candidate.loneChannel = loneChannel;
  for (let texel: u32 = 0; texel < texelCount; texel++) {
    let subset: u32 = 0;
    for (let other: u32 = 1; other < subsets; other++)
      subset += other * u32(hasTexel(lookUp(maskOf(pattern, other) + (texel >> 5)), texel));
    store<u8>(TEXEL_SUBSETS + texel, hasTexel(word(INSIDE_MASK, texel >> 5), texel) ? subset : OUTSIDE);
  }
}

export function keepCandidate(): void {
  memory.copy(BEST, CURRENT, CANDIDATE_BYTES);
}

export function returnToBest(): void {
  memory.copy(CURRENT, BEST, CANDIDATE_BYTES);
  setLayout(best.subsets, best.pattern, best.loneChannel);
}

export function planeCount(): u32 {
  return candidate.loneChannel === ONE_PLANE ? 1 : 2;
}

export function channelsOf(plane: u32): Vec {
  return lanesOf((1 << candidate.loneChannel) ^ (plane - 1));
}

export function pointCount(): u32 {
  const size = gridOf(candidate.mode).size;
  return size.x * size.y;
}

export function weightAt(at: u32): i32 {
  return load<u8>(WEIGHTS + at);
}

/** The bits that the header and a mode's weights leave for the endpoints. */
export function endpointBits(mode: u32): u32 {
  return (candidate.subsets > 1 ? 101 : 113) - 2 * planeCount() - weightBitsOf(mode);
}

export function budgetOf(mode: u32): Vec {
  const row = 128 * (2 * (candidate.subsets - 1) + u32(opaque)) + endpointBits(mode);
  return loadVec(TABLE + 4 * tables().budgets, row);
}
