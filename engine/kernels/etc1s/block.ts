// One block of ETC1S. Its endpoint is a colour and a table of four modifiers, and its selector gives each texel one of them.
// Errors leave out the squares of the texels' own codes, which no choice changes.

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

/** For each rank, −2 R, −2 G, −2 B and the sum of their squares. Its dot product with (R, G, B, 1) is a texel's error. */
export function fillPalette(endpoint: number, palettes: Int32Array, at: number): void {
  for (let rank = 0; rank < 4; rank++, at += 4) {
    palettes[at + 3] = 0;
    for (let channel = 0; channel < 3; channel++) {
      const code = decodedCode(endpoint, channel, rank);
      palettes[at + channel] = -2 * code;
      palettes[at + 3] += code * code;
    }
  }
}

/** Fills in each texel's error at each rank, and its best rank. Returns the error with those. */
export function fillErrors(
  texels: Int32Array,
  palettes: Int32Array,
  at: number,
  errors: Int32Array,
  ranks: Uint8Array,
): number {
  let sum = 0;
  for (let texel = 0; texel < 16; texel++) {
    const red = texels[3 * texel];
    const green = texels[3 * texel + 1];
    const blue = texels[3 * texel + 2];
    let key = 1 << 29;
    for (let rank = 0, entry = at; rank < 4; rank++, entry += 4) {
      const dot = Math.imul(red, palettes[entry]) + Math.imul(green, palettes[entry + 1]);
      const error = (dot + Math.imul(blue, palettes[entry + 2]) + palettes[entry + 3]) | 0;
      errors[4 * texel + rank] = error;
      key = Math.min(key, (error << 2) | rank);
    }
    ranks[texel] = key & 3;
    sum += key >> 2;
  }
  return sum;
}

/** For each rank, the sums of R, G and B over the texels that have it, and their count. */
export function fillSums(texels: Int32Array, selector: number, sums: Int32Array): void {
  sums.fill(0);
  for (let texel = 0; texel < 16; texel++) {
    const at = 4 * ((selector >> (2 * texel)) & 3);
    sums[at] += texels[3 * texel];
    sums[at + 1] += texels[3 * texel + 1];
    sums[at + 2] += texels[3 * texel + 2];
    sums[at + 3]++;
  }
}

/** The endpoint with the least error, for such sums over any number of blocks. */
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
          error += decoded * (decoded * sums[4 * rank + 3] - 2 * sums[4 * rank + channel]);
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
