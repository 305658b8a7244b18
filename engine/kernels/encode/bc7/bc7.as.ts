// BC7: the bits of the block that mode-search.as.ts finds.

import { params, word } from '../../shared/memory.as';
import { Bc7Params, LineMode, MODE_4_PREFIX, NO_P_BITS } from '../../structs.as.generated';
import { encodeBlocks, hasTexel, put } from '../block.as';
import { loneChannel, setBlockFields, STORED } from '../lines/line-modes.as';
import { BEST_CODES, searchModes } from '../lines/mode-search.as';

function putEndpoints(block: usize, mode: LineMode, variant: u32): void {
  const lone = mode.loneIndexBits > 0 ? loneChannel(variant) : 3;
  for (let channel: u32 = 0; channel < 4; channel++) {
    // A rotation swaps the lone channel with alpha.
    const lane = channel === 3 ? lone : channel === lone ? 3 : channel;
    const bits = channel === 3 ? mode.alphaBits : mode.colorBits;
    for (let end: u32 = 0; end < 2 * mode.subsets; end++)
      put(block, word(BEST_CODES, 4 * end + lane) >> u32(mode.pBits !== NO_P_BITS), bits);
  }
  for (let end: u32 = 0; end < 2 * mode.subsets; end++)
    put(block, word(BEST_CODES, 4 * end), u32(mode.pBits > (end & 1)));
}

function encodeBlock(block: usize): void {
  const search = changetype<Bc7Params>(params).search;
  const candidate = searchModes(search);
  const mode = search.modes[candidate >> 6];
  const variant = candidate & 63;
  const anchors = setBlockFields(mode, variant, BEST_CODES);

  // In mode 4 the 2-bit indices come first, and a bit says whose they are.
  const loneFirst = u32(mode.prefix === MODE_4_PREFIX && mode.loneIndexBits === 2);
  put(block, mode.prefix, mode.prefixBits);
  put(block, variant, mode.variantBits);
  put(block, loneFirst, u32(mode.prefix === MODE_4_PREFIX));
  putEndpoints(block, mode, variant);
  for (let turn: u32 = 0; turn <= u32(mode.loneIndexBits > 0); turn++) {
    const lone = turn ^ loneFirst;
    const bits = lone ? mode.loneIndexBits : mode.indexBits;
    for (let texel: u32 = 0; texel < 16; texel++)
      put(block, word(STORED, 16 * lone + texel), bits - u32(hasTexel(anchors, texel)));
  }
}

export function encodeBc7(): void {
  encodeBlocks(16, encodeBlock);
}
