// The twin of etc2.wgsl.

import { params } from '../../shared/memory.as';
import { Etc2Params } from '../../structs.as.generated';
import { DECODED, encodeBlocks } from '../block.as';
import { encodeEac } from './eac.as';
import { encodeColor } from './etc2-color.as';

function encodeBlock(block: usize): void {
  const own = changetype<Etc2Params>(params);
  const channels = own.block.source.channels;
  if (channels < 4) {
    for (let channel: u32 = 0; channel < channels; channel++)
      store<u64>(block + 8 * channel, bswap(encodeEac(channel, own.channel)));
    return;
  }
  store<u64>(block + own.blockBytes - 8, bswap(encodeColor(own.colors)));
  if (own.blockBytes === 16) store<u64>(block, bswap(encodeEac(3, own.channel)));
}

export function encodeEtc2(): void {
  memory.fill(DECODED, 0, 256);
  encodeBlocks(changetype<Etc2Params>(params).blockBytes, encodeBlock);
}
