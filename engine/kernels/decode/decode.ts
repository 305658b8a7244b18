// From the blocks of an input to its texels.

import { decodeWithBasis } from '../../../codecs/basis/decode.ts';
import { viewOf } from '../../../codecs/file-bytes.ts';
import { FORMATS, type BlockCodec, type Format } from '../../../core/formats.ts';
import { createImage, type Image } from '../../../core/texture.ts';
import { bc6hDecoder } from './bc6h.ts';
import { bc7Decoder } from './bc7.ts';
import type { BlockDecoder } from './block.ts';
import { eacDecoder } from './eac.ts';
import { etc2Decoder } from './etc2.ts';
import { rgtcDecoder } from './rgtc.ts';
import { s3tcDecoder } from './s3tc.ts';

/** Basis Universal decodes the other codecs. The decoders in astc.ts and uastc.ts serve only rdo. */
const DECODERS: Partial<Record<BlockCodec, (format: Format) => BlockDecoder>> = {
  bc1: s3tcDecoder,
  bc2: s3tcDecoder,
  bc3: s3tcDecoder,
  bc4: rgtcDecoder,
  bc5: rgtcDecoder,
  bc6h: bc6hDecoder,
  bc7: bc7Decoder,
  etc2: etc2Decoder,
  eac: eacDecoder,
};

function decodeEachBlock(blocks: Image, decode: BlockDecoder): Image {
  const { width, height } = blocks;
  const format = FORMATS[blocks.format];
  const image = createImage({ format: format.texels, width, height });
  const { bytes } = FORMATS[format.texels];
  const words = new (bytes === 1 ? Uint8Array : bytes === 2 ? Uint16Array : Int32Array)(
    image.data.buffer as ArrayBuffer,
  );
  const texelWords = Math.ceil(bytes / 4);
  const [file, block] = [viewOf(blocks.data), new Int32Array(16 * texelWords)];
  for (let top = 0, at = 0; top < height; top += 4) {
    const rows = Math.min(4, height - top);
    for (let left = 0; left < width; left += 4, at += format.bytes) {
      decode(file, at, block);
      const length = Math.min(4, width - left) * texelWords;
      for (let row = 0; row < rows; row++) {
        const from = 4 * row * texelWords;
        const to = ((top + row) * width + left) * texelWords;
        for (let word = 0; word < length; word++) words[to + word] = block[from + word];
      }
    }
  }
  return image;
}

/** It blocks, so call it on a worker thread. */
export async function decodeBlocks(blocks: Image): Promise<Image> {
  const format = FORMATS[blocks.format];
  const decoder = DECODERS[format.codec!];
  return decoder ? decodeEachBlock(blocks, decoder(format)) : decodeWithBasis(blocks);
}

/** The texels of what a reader gave, for a caller that has no threads. */
export function decodeImages(images: Image[][]): Promise<Image[][]> {
  const texelsOf = async (image: Image): Promise<Image> =>
    FORMATS[image.format].codec ? decodeBlocks(image) : image;
  return Promise.all(images.map((layers) => Promise.all(layers.map(texelsOf))));
}
