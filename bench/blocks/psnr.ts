// PSNR with equal channel weights, of blocks as the oracle or an adapter decodes them.

import { FORMATS, isFloat } from '../../core/formats.ts';
import { rowBytes, type Image } from '../../core/texture.ts';
import { decodeBlocks } from '../../oracle/blocks/decode.ts';
import { codeOfHalf, texelReader, type TexelReader } from '../../oracle/texels.ts';
import { sampledTexels } from '../../test/support/sampled-texels.ts';
import { TextureUsage } from '../gpu/timer.ts';

const LARGEST_HALF_CODE = 0x7bff;

/** Halves are compared by their bits, which weighs an error about as its share of the value. */
export function psnr(source: Image, channels: number, decoded: TexelReader): number {
  const halves = isFloat(FORMATS[source.format]);
  const code = halves ? codeOfHalf : Number;
  const read = texelReader(source);
  let sum = 0;
  for (let y = 0; y < source.height; y++) {
    for (let x = 0; x < source.width; x++) {
      const [wanted, found] = [read(x, y), decoded(x, y)];
      for (let channel = 0; channel < channels; channel++)
        sum += (code(wanted[channel]) - code(found[channel])) ** 2;
    }
  }
  const meanSquare = sum / (channels * source.width * source.height);
  return 10 * Math.log10((halves ? LARGEST_HALF_CODE : 255) ** 2 / meanSquare);
}

export function decodedByOracle(blocks: Image): TexelReader {
  return texelReader(decodeBlocks(blocks, FORMATS[blocks.format].texels));
}

/** Codes from 0 to 255, with the fractions that the adapter keeps. */
export async function decodedByAdapter(device: GPUDevice, blocks: Image): Promise<TexelReader> {
  const size = [blocks.width, blocks.height];
  const usage = TextureUsage.TEXTURE_BINDING | TextureUsage.COPY_DST;
  const texture = device.createTexture({ format: blocks.format as GPUTextureFormat, size, usage });
  device.queue.writeTexture({ texture }, blocks.data.slice(), { bytesPerRow: rowBytes(blocks) }, size);
  const read = texelReader(await sampledTexels(device, texture));
  texture.destroy();
  return (x, y) => read(x, y).map((value) => 255 * value);
}
