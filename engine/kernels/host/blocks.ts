import { decodeBlocks } from '../../../codecs/basis/decode.ts';
import { encodeBlocks } from '../../../codecs/basis/encode.ts';
import { FORMATS } from '../../../core/formats.ts';
import type { EncodeStep } from '../../../core/steps/blocks.ts';
import { emptyCounts, type Counts } from '../../../core/steps/counts.ts';
import type { Image } from '../../../core/texture.ts';

export async function encode(step: EncodeStep, [texels]: Image[]): Promise<[Image, Counts]> {
  const format = FORMATS[step.format];
  const blocks = await encodeBlocks(texels, format);
  const [{ data: original }, { data: decoded }] = [texels, await decodeBlocks(blocks)];
  const squaredErrors = [0, 0, 0, 0];
  let translucent = 0;
  for (let at = 0; at < original.length; at++) {
    const channel = at % format.channels;
    squaredErrors[channel] += (decoded[at] - original[at]) ** 2;
    if (channel === 3 && original[at] < 255) translucent++;
  }
  return [blocks, { ...emptyCounts(), squaredErrors, translucent }];
}

export async function decode([blocks]: Image[]): Promise<[Image, Counts]> {
  return [await decodeBlocks(blocks), emptyCounts()];
}
