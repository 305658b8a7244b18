// A compressed result as images, and as the oracle decodes them.

import { FORMATS } from '../../core/formats.ts';
import { decodeBlocks } from '../../oracle/blocks/decode.ts';
import { texelsOf } from './backends.ts';

/** The first layer of each level of a result that has no zstd. */
export function imagesOf(result) {
  const [bytes, { format, levels }] = [result.bytes(), result.report];
  return levels.map(({ width, height, layers, offset, byteLength }) => ({
    format,
    width,
    height,
    data: bytes.slice(offset, offset + byteLength / layers),
  }));
}

/** The texels of each level of a compressed result. */
export function decodedLevels(result, format = FORMATS[result.report.format].texels): number[][][] {
  return imagesOf(result).map((blocks) => texelsOf(decodeBlocks(blocks, format)));
}

/** Halves count as their bits, so they must not be negative. */
function codesOf(image) {
  return texelsOf(image.format === 'rgba16float' ? { ...image, format: 'rgba16uint' } : image);
}

/** In dB, over the first `channels` channels of pairs of images. */
export function psnrOfImages(pairs, channels, peak) {
  const errors = pairs.flatMap(([a, b]) => {
    const others = codesOf(b);
    return codesOf(a).flatMap((texel, at) =>
      texel.slice(0, channels).map((code, c) => (code - others[at][c]) ** 2),
    );
  });
  return 10 * Math.log10((peak ** 2 * errors.length) / errors.reduce((a, b) => a + b));
}
