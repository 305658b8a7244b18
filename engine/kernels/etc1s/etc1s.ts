// ETC1S. All the images of a texture share two codebooks, so one thread encodes them together.
//
// The method is entropy-constrained vector quantization. The codebooks start as clusters of each block's own endpoint and
// selector. Then, in turns, each block chooses entries by their error and their bits, and each entry is fitted to its blocks.

import { writeEtc1s, type Entries } from '../../../codecs/basis/etc1s-bitstream.ts';
import type { Etc1sImage } from '../../../codecs/ktx2/basis-lz.ts';
import { FORMATS, type FormatName } from '../../../core/formats.ts';
import type { EncodeStep } from '../../../core/steps/blocks.ts';
import { emptyCounts, type Counts } from '../../../core/steps/counts.ts';
import { createImage, type Image } from '../../../core/texture.ts';
import { lossesOf } from '../encode/losses.ts';
import { decodedCode, type SourceSlice } from './block.ts';
import { chooseEntries } from './choices.ts';
import { firstEntries, refittedEntries } from './codebooks.ts';
import type { Etc1sKernels } from './kernels.ts';
import { EFFORT_LIMITS, limitsOf } from './limits.ts';

export interface Etc1sSettings extends Pick<
  EncodeStep,
  'format' | 'effort' | 'alphaThreshold' | 'normalChannels'
> {
  quality: number;
  keepsDecoded?: boolean;
}

export interface EncodedImage {
  coded: Etc1sImage;
  counts: Counts;
  decoded?: Image;
}

function countTranslucent(rgba: Uint8Array): number {
  let count = 0;
  for (let at = 3; at < rgba.length; at += 4) if (rgba[at] < 255) count++;
  return count;
}

function sliceOf(image: Image, isAlpha: boolean): SourceSlice {
  const columns = Math.ceil(image.width / 4);
  const blocks = columns * Math.ceil(image.height / 4);
  return { image, isAlpha, columns, endpoints: new Uint16Array(blocks), selectors: new Uint16Array(blocks) };
}

/** Alpha is the green of its slice. */
function decodeSlices([color, alpha]: SourceSlice[], { endpoints, selectors }: Entries): Image {
  const decoded = createImage(color.image);
  const { width, height, data } = decoded;
  const codeOf = (slice: SourceSlice, block: number, texel: number, channel: number): number =>
    decodedCode(
      endpoints[slice.endpoints[block]],
      channel,
      (selectors[slice.selectors[block]] >> (2 * texel)) & 3,
    );
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const block = (y >> 2) * color.columns + (x >> 2);
      const texel = 4 * (y & 3) + (x & 3);
      for (let channel = 0; channel < 3; channel++) data[at++] = codeOf(color, block, texel, channel);
      data[at++] = alpha ? codeOf(alpha, block, texel, 1) : 255;
    }
  }
  return decoded;
}

/** Takes RGBA8 `images[level][layer]`. If they are all opaque, the result has no alpha. It blocks, so call it on a worker thread. */
export function encodeEtc1s(
  images: Image[][],
  settings: Etc1sSettings,
  kernels: Etc1sKernels,
): EncodedImage[][] {
  const hasAlpha = images.flat().some(({ data }) => countTranslucent(data) > 0);
  const kinds = hasAlpha ? [false, true] : [false];
  const slices = images.map((layers) =>
    layers.map((image) => kinds.map((isAlpha) => sliceOf(image, isAlpha))),
  );
  const all = slices.flat(2);

  const limits = limitsOf(settings.quality);
  const { passes, searched } = EFFORT_LIMITS[settings.effort];
  let entries = firstEntries(all, limits, kernels);
  // The first pass has none before it to tell what a symbol takes.
  for (let pass = 0; pass < passes; pass++)
    entries = refittedEntries(
      all,
      chooseEntries(all, entries, { lambda: pass > 0 ? limits.lambda : 0, searched }, kernels),
    );

  const { codebooks, coded } = writeEtc1s(all, entries);
  const format = (hasAlpha ? settings.format : settings.format.replace('rgba', 'rgb')) as FormatName;
  return slices.map((layers, level) =>
    layers.map((own) => {
      const { width, height, data: original } = own[0].image;
      const parts = coded.splice(0, own.length);
      const data = new Uint8Array(Buffer.concat(parts));
      const decoded = decodeSlices(own, entries);
      return {
        coded: { format, width, height, data, level, flags: 0, colorBytes: parts[0].length, codebooks },
        counts: {
          ...emptyCounts(),
          translucent: countTranslucent(original),
          ...lossesOf(settings, FORMATS.rgba8unorm, original, decoded.data),
        },
        ...(settings.keepsDecoded && { decoded }),
      };
    }),
  );
}
