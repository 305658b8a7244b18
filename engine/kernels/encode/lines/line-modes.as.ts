// The modes of BC7 and UASTC as lines. A variant of a mode is one of its partitions or rotations.

import { word } from '../../shared/memory.as';
import { loadVec, or, storeVec, vec4 } from '../../shared/vector.as';
import { LineMode, NO_P_BITS } from '../../structs.as.generated';
import { DECODED, inside } from '../block.as';
import { chooseIndices, INDICES } from './indices.as';
import { interpolate, line, setBits, setPalette, setRange, setSides, widened } from './line.as';
import { subsetWord } from './partitions.as';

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
export const STORED = memory.data(128, 16);

export function lineCount(mode: LineMode): u32 {
  return mode.loneIndexBits > 0 ? 2 : mode.subsets;
}

export function loneChannel(rotation: u32): u32 {
  return (rotation + 3) & 3;
}

export function setLine(mode: LineMode, variant: u32, which: u32): void {
  const lone = mode.loneIndexBits > 0 && which === 1;
  const lastIndex = (1 << (lone ? mode.loneIndexBits : mode.indexBits)) - 1;
  let channels: u32 = mode.alphaBits > 0 ? 15 : 7;
  if (mode.loneIndexBits > 0) channels = (lone ? 0 : channels) ^ (1 << loneChannel(variant));
  if (mode.range) {
    setRange(channels, mode.range, lastIndex);
  } else {
    setBits(channels, (lone ? mode.alphaBits : mode.colorBits) + u32(mode.pBits !== NO_P_BITS));
    setPalette(lastIndex, 6);
  }
  line.texels = subsetWord(mode.subsets, variant, which) & inside;
  line.pBits = mode.pBits;
  line.grey = mode.grey !== 0;
  if (channels >= 8) setSides(sides.high, sides.lowMost, sides.highLeast);
  else setSides(0, 255, 0);
}

/**
 * Chooses the indices for the codes that were fitted, and fills `STORED` and `DECODED`. The codes become those of each
 * subset, as they are stored. Returns a bit for each texel whose index has no highest bit.
 */
export function setBlockFields(mode: LineMode, variant: u32, codes: usize): u32 {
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
    const swap = 2 * <i32>word(INDICES, subset >> 16) > line.lastIndex;
    storeVec(codes, 2 * which + u32(swap), first);
    storeVec(codes, 2 * which + u32(!swap), second);
    anchors |= 1 << (subset >> 16);
    const stored = STORED + (mode.loneIndexBits > 0 ? 64 * which : 0);
    const firstValues = widened(first);
    const secondValues = widened(second);
    for (let left = line.texels; left; left &= left - 1) {
      const texel = ctz(left);
      const index = word(INDICES, texel);
      storeVec(DECODED, texel, or(loadVec(DECODED, texel), interpolate(firstValues, secondValues, index)));
      store<u32>(stored + 4 * texel, index ^ select(line.lastIndex, 0, swap));
    }
  }
  if (mode.loneIndexBits > 0) {
    storeVec(codes, 0, or(loadVec(codes, 0), loadVec(codes, 2)));
    storeVec(codes, 1, or(loadVec(codes, 1), loadVec(codes, 3)));
  }
  return anchors;
}
