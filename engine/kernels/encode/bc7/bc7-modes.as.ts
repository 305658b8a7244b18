// BC7's modes as lines, and the bits of a block. A variant of a mode is one of its partitions or rotations.

import { word } from '../../shared/memory.as';
import { loadVec, or, storeVec, vec4 } from '../../shared/vector.as';
import { Bc7Mode, NO_P_BITS } from '../../structs.as.generated';
import { DECODED, hasTexel, inside, put } from '../block.as';
import {
  chooseIndices,
  INDICES,
  interpolate,
  line,
  setBits,
  setPalette,
  setSides,
  widened,
} from '../lines/indices.as';
import { subsetWord } from '../lines/partitions.as';

@unmanaged
class AlphaSides {
  high!: u32;
  lowMost!: i32;
  highLeast!: i32;
}

/** Of the block, as in indices.wgsl. */
export const sides = changetype<AlphaSides>(memory.data(offsetof<AlphaSides>()));

/** Two vectors of codes for each line. */
export const CODES_BYTES = 96;

/** The indices as they are stored, then those of a lone channel. */
const STORED = memory.data(128, 16);

export function lineCount(mode: Bc7Mode): u32 {
  return mode.loneIndexBits > 0 ? 2 : mode.subsets;
}

export function loneChannel(rotation: u32): u32 {
  return (rotation + 3) & 3;
}

export function setLine(mode: Bc7Mode, variant: u32, which: u32): void {
  const lone = mode.loneIndexBits > 0 && which === 1;
  let channels: u32 = mode.alphaBits > 0 ? 15 : 7;
  if (mode.loneIndexBits > 0) channels = (lone ? 0 : 15) ^ (1 << loneChannel(variant));
  line.texels = subsetWord(mode.subsets, variant, which) & inside;
  line.pBits = mode.pBits;
  setBits(channels, (lone ? mode.alphaBits : mode.colorBits) + u32(mode.pBits !== NO_P_BITS));
  setPalette((1 << (lone ? mode.loneIndexBits : mode.indexBits)) - 1, 6);
  if (channels >= 8) setSides(sides.high, sides.lowMost, sides.highLeast);
  else setSides(0, 255, 0);
}

function putEndpoints(block: usize, mode: Bc7Mode, variant: u32, codes: usize): void {
  const lone = mode.loneIndexBits > 0 ? loneChannel(variant) : 3;
  if (mode.loneIndexBits > 0) {
    storeVec(codes, 0, or(loadVec(codes, 0), loadVec(codes, 2)));
    storeVec(codes, 1, or(loadVec(codes, 1), loadVec(codes, 3)));
  }
  for (let channel: u32 = 0; channel < 4; channel++) {
    // A rotation swaps the lone channel with alpha.
    const lane = channel === 3 ? lone : channel === lone ? 3 : channel;
    const bits = channel === 3 ? mode.alphaBits : mode.colorBits;
    for (let end: u32 = 0; end < 2 * mode.subsets; end++)
      put(block, word(codes, 4 * end + lane) >> u32(mode.pBits !== NO_P_BITS), bits);
  }
  for (let end: u32 = 0; end < 2 * mode.subsets; end++)
    put(block, word(codes, 4 * end), u32(mode.pBits > (end & 1)));
}

export function packBc7(block: usize, mode: Bc7Mode, variant: u32, codes: usize): void {
  let anchors: u32 = 0;
  for (let texel: u32 = 0; texel < 16; texel++)
    storeVec(DECODED, texel, vec4(0, 0, 0, mode.alphaBits > 0 ? 0 : 255));
  for (let which: u32 = 0; which < lineCount(mode); which++) {
    const subset = subsetWord(mode.subsets, variant, which);
    const first = loadVec(codes, 2 * which);
    const second = loadVec(codes, 2 * which + 1);
    setLine(mode, variant, which);
    line.texels = subset & 0xffff;
    chooseIndices(first, second);
    // An anchor's index has no highest bit.
    const swap = 2 * <i32>word(INDICES, subset >> 16) > line.lastIndex;
    storeVec(codes, 2 * which + u32(swap), first);
    storeVec(codes, 2 * which + u32(!swap), second);
    anchors |= 1 << (subset >> 16);
    const stored = STORED + (mode.loneIndexBits > 0 ? 64 * which : 0);
    for (let left = line.texels; left; left &= left - 1) {
      const texel = ctz(left);
      const index = word(INDICES, texel);
      storeVec(
        DECODED,
        texel,
        or(loadVec(DECODED, texel), interpolate(widened(first), widened(second), index)),
      );
      store<u32>(stored + 4 * texel, index ^ select(line.lastIndex, 0, swap));
    }
  }

  // In mode 4 the 2-bit indices come first, and a bit says whose they are.
  const loneFirst = u32(mode.number === 4 && mode.loneIndexBits === 2);
  put(block, 1 << mode.number, mode.number + 1);
  put(block, variant, mode.variantBits);
  put(block, loneFirst, u32(mode.number === 4));
  putEndpoints(block, mode, variant, codes);
  for (let turn: u32 = 0; turn <= u32(mode.loneIndexBits > 0); turn++) {
    const lone = turn ^ loneFirst;
    const bits = lone ? mode.loneIndexBits : mode.indexBits;
    for (let texel: u32 = 0; texel < 16; texel++)
      put(block, word(STORED, 16 * lone + texel), bits - u32(hasTexel(anchors, texel)));
  }
}
