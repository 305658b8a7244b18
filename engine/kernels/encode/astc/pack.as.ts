// The bits of a block, and what they decode to.

import { lookUp, word } from '../../shared/memory.as';
import { loadVec, shr, storeVec } from '../../shared/vector.as';
import {
  ALPHA_MODE_NUMBERS,
  AstcRange,
  DIRECT_ENDS,
  MOST_WEIGHTS,
  OPAQUE_MODE_NUMBERS,
  SCALED_ENDS,
  VOID_EXTENT,
} from '../../structs.as.generated';
import { DECODED, put } from '../block.as';
import {
  candidate,
  endpointBits,
  ENDS,
  opaque,
  planeCount,
  pointCount,
  STORED,
  subsetOf,
  texelCount,
  weightAt,
} from './candidate.as';
import { firstWords, secondWords } from './endpoints.as';
import { options, tables, weightQuantizer, weightRangeOf } from './tables.as';
import { infill, INFILLED } from './weights.as';

/** A word for each code of a sequence. */
const SEQUENCE = memory.data(4 * MOST_WEIGHTS, 16);
/** Two vectors: the codes of a subset's stored values. */
const CODES = memory.data(32, 16);
const WEIGHT_BITS = memory.data(16, 16);

/** A subset stores each channel's two values in turn, or a colour and then its scale. Alpha comes last. */
function listEndpoints(): u32 {
  const values: u32 = 2 * (min(candidate.endpointMode, DIRECT_ENDS) + (opaque ? 1 : 2));
  for (let subset: u32 = 0; subset < candidate.subsets; subset++) {
    const first = loadVec(STORED, 2 * subset);
    storeVec(CODES, 0, shr(firstWords(first), 16));
    storeVec(CODES, 1, shr(secondWords(first, loadVec(STORED, 2 * subset + 1)), 16));
    for (let at: u32 = 0; at < values; at++) {
      const isAlpha = !opaque && at + 2 >= values;
      const isScaled = candidate.endpointMode === SCALED_ENDS && !isAlpha;
      const channel = isAlpha ? 3 : isScaled ? at % 3 : at >> 1;
      const end = isScaled ? u32(at < 3) : at & 1;
      store<u32>(SEQUENCE + 4 * (subset * values + at), word(CODES, 4 * end + channel));
    }
  }
  return candidate.subsets * values;
}

function listWeights(): u32 {
  const count = planeCount() * pointCount();
  for (let at: u32 = 0; at < count; at++)
    store<u32>(SEQUENCE + 4 * at, lookUp(weightQuantizer(candidate.mode) + weightAt(at)) >> 16);
  return count;
}

/**
 * Integer sequence encoding: the digits of a group share some bits, which are spread between its codes' own.
 * Returns how many bits it put.
 */
function putSequence(block: usize, range: AstcRange, count: u32): u32 {
  const size: u32 = range.base === 3 ? 5 : 3;
  const together: u32 = range.base === 1 ? 0 : range.base === 3 ? 8 : 7;
  for (let first: u32 = 0; first < count; first += size) {
    const own = min(size, count - first);
    let digits: u32 = 0;
    for (let at = own; at > 0; at--)
      digits = digits * range.base + (word(SEQUENCE, first + at - 1) >> range.bits);
    const packed = lookUp((range.base === 3 ? tables().trits : tables().quints) + digits);
    for (let at: u32 = 0; at < own; at++) {
      const piece = (together * at + size - 1) / size;
      put(block, word(SEQUENCE, first + at), range.bits);
      put(block, packed >> piece, (together * (at + 1) + size - 1) / size - piece);
    }
  }
  return count * range.bits + (together * count + size - 1) / size;
}

function putInterpolated(block: usize): void {
  const mode = candidate.mode;
  put(block, mode, 11);
  put(block, candidate.subsets - 1, 2);
  // The two bits after the seed say that all subsets have one endpoint mode.
  if (candidate.subsets > 1) put(block, lookUp(candidate.pattern), 12);
  put(block, (opaque ? OPAQUE_MODE_NUMBERS : ALPHA_MODE_NUMBERS) >> (4 * candidate.endpointMode), 4);
  const used = putSequence(block, tables().ranges[candidate.endpointRange], listEndpoints());
  for (let bit = used; bit < endpointBits(mode); bit++) put(block, 0, 1);
  put(block, candidate.loneChannel, 2 * planeCount() - 2);
  // The weights run down from the block's last bit.
  const weightBits = putSequence(WEIGHT_BITS, tables().ranges[weightRangeOf(mode)], listWeights());
  for (let bit: u32 = 127; bit + weightBits > 127; bit--) put(block, word(WEIGHT_BITS, bit >> 5) >> bit, 1);
}

/** A void extent with no bounds, and its colour in 16 bits. */
function putOneColor(block: usize): void {
  store<u32>(block, VOID_EXTENT);
  store<u32>(block, ~0, 4);
  for (let channel: u32 = 0; channel < 4; channel++)
    store<u16>(block + 2 * channel, 257 * word(ENDS, channel), 8);
}

/** sRGB colour is decoded to 8 bits. Any other value becomes a half, which keeps 11 of its 16 bits. */
function decodedCode(mixed: u32, channel: u32): u32 {
  if (options().rounding[channel] === 32) return (mixed + 32) >> 6;
  const wide = (257 * mixed + 32) >> 6;
  const dropped = <u32>max(21 - clz<i32>(wide), 0);
  return (255 * ((wide >> dropped) << dropped) + 0x8000) >> 16;
}

export function packAstc(block: usize): void {
  if (candidate.subsets > 0) {
    putInterpolated(block);
    infill();
  } else putOneColor(block);
  for (let texel: u32 = 0; texel < texelCount; texel++) {
    const ends = ENDS + 32 * subsetOf(texel);
    for (let channel: u32 = 0; channel < 4; channel++) {
      const weight = word(INFILLED + 16 * texel, channel) >> 4;
      const mixed = (64 - weight) * word(ends, channel) + weight * word(ends, 4 + channel);
      store<u32>(DECODED + 16 * texel + 4 * channel, decodedCode(mixed, channel));
    }
  }
}
