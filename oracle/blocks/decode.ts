// The texels that the blocks of BC1 to BC7, ETC2, EAC, LDR ASTC and UASTC stand for.

import { FORMATS, isFloat, isSigned, type Format, type TexelFormatName } from '../../core/formats.ts';
import { createImage, rowBytes, type Image } from '../../core/texture.ts';
import { highest } from '../rounding.ts';
import { halfOf, texelWriter } from '../texels.ts';
import { decodeAstc } from './astc/astc.ts';
import { decodeUastc } from './astc/uastc.ts';
import { decodeBc6h } from './bc6h.ts';
import { decodeBc7 } from './bc7.ts';
import { decodeEac, decodeEtc2 } from './etc2.ts';
import { decodeBc4, decodeBc5, type Scale } from './rgtc.ts';
import { decodeBc1, decodeBc3 } from './s3tc.ts';

/** The codes of a block's texels, in rows. For BC6H they are R, G and B, each a half's sign and magnitude. */
export type BlockDecoder = (block: Uint8Array) => number[][];

export function scaleOf(texels: Format): Scale {
  return { signed: isSigned(texels), one: highest(texels, 0) };
}

/** Whether a BC6H format holds negative values. */
export function holdsNegatives({ name }: Format): boolean {
  return name === 'bc6h-rgb-float';
}

/** `texels` matters to BC4 and BC5, which decode to 8 or 16 bits. */
export function blockDecoder(format: Format, texels: Format): BlockDecoder {
  const scale = scaleOf(texels);
  switch (format.codec) {
    case 'bc1':
      return (block) => decodeBc1(block, format.name.includes('rgba'));
    case 'bc3':
      return decodeBc3;
    case 'bc4':
      return (block) => decodeBc4(block, scale).map((red) => [red]);
    case 'bc5':
      return (block) => decodeBc5(block, scale);
    case 'bc6h':
      return (block) => decodeBc6h(block, holdsNegatives(format));
    case 'bc7':
      return decodeBc7;
    default:
      if (format.codec === 'etc2' && !format.readOnly) return decodeEtc2;
      if (format.codec === 'eac' && !format.readOnly) return decodeEac;
      if (format.codec === 'astc' && !isFloat(format)) return (block) => decodeAstc(block, format);
      if (format.codec === 'uastc' && format.channels === 4) return decodeUastc;
      throw new Error(`the oracle has no decoder for ${format.name}`);
  }
}

/** The bytes of the block whose top left texel is at (x, y). */
export function blockAt(blocks: Image, x: number, y: number): Uint8Array {
  const { bytes, blockWidth, blockHeight } = FORMATS[blocks.format];
  const start = (y / blockHeight) * rowBytes(blocks) + (x / blockWidth) * bytes;
  return blocks.data.subarray(start, start + bytes);
}

/** `format` is that of the blocks' texels, or for BC4 and BC5 its 16-bit kind. */
export function decodeBlocks(blocks: Image, format: TexelFormatName): Image {
  const { width, height } = blocks;
  const { codec, blockWidth, blockHeight } = FORMATS[blocks.format];
  const decode = blockDecoder(FORMATS[blocks.format], FORMATS[format]);
  const image = createImage({ format, width, height });
  const write = texelWriter(image);
  for (let top = 0; top < height; top += blockHeight) {
    for (let left = 0; left < width; left += blockWidth) {
      for (const [texel, codes] of decode(blockAt(blocks, left, top)).entries()) {
        const [x, y] = [left + (texel % blockWidth), top + Math.floor(texel / blockWidth)];
        if (x < width && y < height) write(x, y, codec === 'bc6h' ? [...codes.map(halfOf), 1] : codes);
      }
    }
  }
  return image;
}
