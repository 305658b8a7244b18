// What the encoders' kernels count, for texels that were encoded on the host. Both images are RGBA8.

import { FORMATS } from '../../../core/formats.ts';
import type { EncodeStep } from '../../../core/steps/blocks.ts';
import { emptyCounts, type Counts } from '../../../core/steps/counts.ts';
import { normalAngles } from '../encode/normal-angles.ts';

export function alphasFrom(least: number, texels: Uint8Array): number {
  let count = 0;
  for (let at = 3; at < texels.length; at += 4) if (texels[at] >= least) count++;
  return count;
}

export function lossesOf(
  { alphaThreshold, normalChannels }: Pick<EncodeStep, 'alphaThreshold' | 'normalChannels'>,
  original: Uint8Array,
  decoded: Uint8Array,
): Counts {
  const squaredErrors = [0, 0, 0, 0];
  for (let at = 0; at < original.length; at++) squaredErrors[at % 4] += (decoded[at] - original[at]) ** 2;
  return {
    ...emptyCounts(),
    squaredErrors,
    translucent: original.length / 4 - alphasFrom(255, original),
    ...(alphaThreshold && { covered: alphasFrom(alphaThreshold, decoded) }),
    ...(normalChannels && { angles: normalAngles(original, decoded, normalChannels, FORMATS.rgba8unorm) }),
  };
}
