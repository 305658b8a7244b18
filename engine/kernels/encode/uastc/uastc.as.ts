// UASTC: the bits of the block that mode-search.as.ts finds, with the hints that help a loader to transcode it.

import { sumOf } from '../../shared/lanes.as';
import { lookUp, params, word } from '../../shared/memory.as';
import { isEqual, loadVec, w, x, y, z } from '../../shared/vector.as';
import { FLAT_PREFIX, LineMode, UastcParams } from '../../structs.as.generated';
import { DECODED, encodeBlocks, hasTexel, put, TEXELS } from '../block.as';
import { loneChannel, setBlockFields, STORED } from '../lines/line-modes.as';
import { line, widened } from '../lines/line.as';
import { BEST_CODES, searchModes } from '../lines/mode-search.as';
import { bitLength } from '../lines/covariance.as';
import { setTexels } from '../lines/moments.as';
import { bc1Hints } from './bc1-hints.as';
import { eacHints } from './eac-hints.as';
import { etc1Hints, flatEtc1Hints } from './etc1-hints.as';

function isFlat(): bool {
  for (let texel: u32 = 1; texel < 16; texel++)
    if (sumOf(isEqual(loadVec(TEXELS, texel), loadVec(TEXELS))) !== -4) return false;
  return true;
}

function storeFlatBlock(block: usize): void {
  const color = loadVec(TEXELS);
  const bytes: u32 = x(color) | (y(color) << 8) | (z(color) << 16) | (w(color) << 24);
  memory.copy(DECODED, TEXELS, 256);
  store<u32>(block, FLAT_PREFIX | (bytes << 5));
  store<u32>(block, (bytes >> 27) | (flatEtc1Hints(color) << 5), 4);
  store<u64>(block, 0, 8);
}

/** The hints are for the texels that the block decodes to, so those take the place of the source's. */
function putHints(block: usize, mode: LineMode, allHints: u32): void {
  setTexels(DECODED);
  const first = widened(loadVec(BEST_CODES, 0));
  const second = widened(loadVec(BEST_CODES, 1));
  put(block, bc1Hints(first, second, STORED, line.lastIndex), 1 + allHints);
  put(block, etc1Hints(allHints !== 0), 8 + 5 * allHints);
  if (mode.alphaBits > 0) put(block, eacHints(), 8);
}

/** Of the endpoints' codes in the order in which they are stored. */
function storedCode(mode: LineMode, channels: u32, place: u32): u32 {
  const pair = place >> 1;
  const channel = (pair % channels) * (mode.grey ? 3 : 1);
  return lookUp(mode.range + word(BEST_CODES, 8 * (pair / channels) + 4 * (place & 1) + channel)) >> 16;
}

/** All the digits come first, as many to a number as fit a byte, and then each code's bits. */
function putEndpoints(block: usize, mode: LineMode, base: u32): void {
  const channels: u32 = mode.grey ? 2 : mode.alphaBits > 0 ? 4 : 3;
  const count: u32 = 2 * channels * mode.subsets;
  let digits: u32 = 0;
  let worth: u32 = 1;
  for (let place: u32 = 0; place < count; place++) {
    digits += worth * (storedCode(mode, channels, place) >> mode.colorBits);
    worth *= base;
    if (worth * base > 256 || place === count - 1) {
      put(block, digits, bitLength(worth - 1));
      digits = 0;
      worth = 1;
    }
  }
  for (let place: u32 = 0; place < count; place++)
    put(block, storedCode(mode, channels, place), mode.colorBits);
}

function encodeBlock(block: usize): void {
  if (isFlat()) return storeFlatBlock(block);
  const options = changetype<UastcParams>(params);
  const candidate = searchModes(options.search);
  const mode = options.search.modes[candidate >> 6];
  const own = options.layouts[candidate >> 6];
  const variant = candidate & 63;
  const anchors = setBlockFields(mode, variant, BEST_CODES);

  put(block, mode.prefix, mode.prefixBits);
  putHints(block, mode, own.allHints);
  put(block, mode.loneIndexBits > 0 ? loneChannel(variant) : variant - mode.firstVariant, mode.variantBits);
  putEndpoints(block, mode, own.base);
  for (let texel: u32 = 0; texel < 16; texel++) {
    const bits = mode.indexBits - u32(hasTexel(anchors, texel));
    put(block, word(STORED, texel), bits);
    if (mode.loneIndexBits > 0) put(block, word(STORED, 16 + texel), bits);
  }
  put(block, 0, own.spareBits);
}

export function encodeUastc(): void {
  encodeBlocks(16, encodeBlock);
}
