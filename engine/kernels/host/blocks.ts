import { decodeBlocks } from '../../../codecs/basis/decode.ts';
import { encodeBlocks } from '../../../codecs/basis/encode.ts';
import { FORMATS } from '../../../core/formats.ts';
import type { EncodeStep } from '../../../core/steps/blocks.ts';
import { emptyCounts, type Counts } from '../../../core/steps/counts.ts';
import type { Image } from '../../../core/texture.ts';

export async function encode({ format }: EncodeStep, [texels]: Image[]): Promise<[Image, Counts]> {
  let translucent = 0;
  if (FORMATS[texels.format].channels === 4) {
    for (let at = 3; at < texels.data.length; at += 4) if (texels.data[at] < 255) translucent++;
  }
  return [await encodeBlocks(texels, FORMATS[format]), { ...emptyCounts(), translucent }];
}

export async function decode([blocks, original]: Image[]): Promise<[Image, Counts]> {
  const texels = await decodeBlocks(blocks);
  if (!original) return [texels, emptyCounts()];
  const { channels } = FORMATS[texels.format];
  const squaredErrors = [0, 0, 0, 0];
  for (let at = 0; at < texels.data.length; at++)
    squaredErrors[at % channels] += (texels.data[at] - original.data[at]) ** 2;
  return [texels, { ...emptyCounts(), squaredErrors }];
}
