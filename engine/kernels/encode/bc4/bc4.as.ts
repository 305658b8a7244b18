// The twin of bc4.wgsl.

import { params } from '../../shared/memory.as';
import { Bc4Params } from '../../structs.as.generated';
import { encodeChannel } from './bc4-search.as';
import { blockParams, DECODED, encodeBlocks } from '../block.as';

function encodeBlock(block: usize): void {
  for (let channel: u32 = 0; channel < blockParams().source.channels; channel++)
    encodeChannel(channel, changetype<Bc4Params>(params).limits, block + 8 * channel);
}

export function encodeBc4(): void {
  memory.fill(DECODED, 0, 256);
  encodeBlocks(8 * blockParams().source.channels, encodeBlock);
}
