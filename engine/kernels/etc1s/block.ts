// One block of ETC1S. Its endpoint is a colour and a table of four modifiers, and its selector gives each texel one of them.

import type { Slice } from '../../../codecs/basis/etc1s-bitstream.ts';
import type { Image } from '../../../core/texture.ts';
import { clamped, widened } from '../decode/block.ts';
import { LARGE_MODIFIERS, SMALL_MODIFIERS } from '../decode/etc2.ts';

export interface SourceSlice extends Slice {
  /** RGBA8. */
  image: Image;
  /** It holds the image's alpha, as grey. */
  isAlpha: boolean;
}

/** What each code decodes to, by table, code and the modifier's rank. */
const DECODED = Uint8Array.from({ length: 8 * 32 * 4 }, (_, at) => {
  const [small, large] = [SMALL_MODIFIERS[at >> 7], LARGE_MODIFIERS[at >> 7]];
  return clamped(widened((at >> 2) & 31, 5) + [-large, -small, small, large][at & 3], 0, 255);
});

export function decodedCode(endpoint: number, channel: number, rank: number): number {
  return DECODED[128 * (endpoint >> 15) + 4 * ((endpoint >> (5 * channel)) & 31) + rank];
}

export function endpointOf(red: number, green: number, blue: number, table: number): number {
  return nearestCode(red) | (nearestCode(green) << 5) | (nearestCode(blue) << 10) | (table << 15);
}

function nearestCode(value: number): number {
  return clamped(Math.round((value * 31) / 255), 0, 31);
}

/** Fills in R, G and B of 16 texels, and returns their sum. A texel outside the image repeats the nearest one. */
export function loadBlock(
  { image, isAlpha, columns }: SourceSlice,
  block: number,
  texels: Int32Array,
): number {
  const { width, height, data } = image;
  const left = 4 * (block % columns);
  const top = 4 * Math.floor(block / columns);
  const step = isAlpha ? 0 : 1;
  let sum = 0;
  for (let texel = 0; texel < 16; texel++) {
    const place = Math.min(top + (texel >> 2), height - 1) * width + Math.min(left + (texel & 3), width - 1);
    const at = 4 * place + (isAlpha ? 3 : 0);
    sum += texels[3 * texel] = data[at];
    sum += texels[3 * texel + 1] = data[at + step];
    sum += texels[3 * texel + 2] = data[at + 2 * step];
  }
  return sum;
}

/** The endpoint with the least error, for texels whose R, G, B and count have these sums at each rank. */
export function bestEndpoint(sums: Float64Array): number {
  let best = 0;
  let least = Infinity;
  for (let table = 0; table < 8; table++) {
    let endpoint = table << 15;
    let total = 0;
    for (let channel = 0; channel < 3; channel++) {
      let key = Infinity;
      for (let code = 0; code < 32; code++) {
        let error = 0;
        for (let rank = 0; rank < 4; rank++) {
          const decoded = DECODED[128 * table + 4 * code + rank];
          error += decoded * (decoded * sums[12 + rank] - 2 * sums[4 * channel + rank]);
        }
        key = Math.min(key, 32 * error + code);
      }
      endpoint |= (key & 31) << (5 * channel);
      total += Math.floor(key / 32);
    }
    if (total < least) [best, least] = [endpoint, total];
  }
  return best;
}

/** The selector with the least error, for errors by texel and rank over any number of blocks. */
export function bestSelector(errors: Float64Array): number {
  let selector = 0;
  for (let texel = 0; texel < 16; texel++) {
    let best = 0;
    for (let rank = 1; rank < 4; rank++) if (errors[4 * texel + rank] < errors[4 * texel + best]) best = rank;
    selector |= best << (2 * texel);
  }
  return selector;
}
