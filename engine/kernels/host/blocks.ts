// ASTC and UASTC, by Basis Universal. Their texels are RGBA8.

import { decodeWithBasis } from '../../../codecs/basis/decode.ts';
import { encodeBlocks } from '../../../codecs/basis/encode.ts';
import { FORMATS } from '../../../core/formats.ts';
import type { EncodeStep } from '../../../core/steps/blocks.ts';
import { emptyCounts, type Counts } from '../../../core/steps/counts.ts';
import type { Image } from '../../../core/texture.ts';

function squaredErrorsOf(original: Uint8Array, decoded: Uint8Array): number[] {
  const sums = [0, 0, 0, 0];
  for (let at = 0; at < original.length; at++) sums[at % 4] += (decoded[at] - original[at]) ** 2;
  return sums;
}

function alphasFrom(least: number, texels: Uint8Array): number {
  let count = 0;
  for (let at = 3; at < texels.length; at += 4) if (texels[at] >= least) count++;
  return count;
}

function normalAt(texels: Uint8Array, at: number, channels: number[]): number[] {
  const [x, y, z] = channels.map((channel) => texels[at + channel] / 127.5 - 1);
  return [x, y, channels.length > 2 ? z : Math.sqrt(Math.max(1 - x * x - y * y, 0))];
}

function anglesOf(original: Uint8Array, decoded: Uint8Array, channels: number[]): Counts['angles'] {
  const angles = { sum: 0, max: 0 };
  for (let at = 0; at < original.length; at += 4) {
    const [ax, ay, az] = normalAt(original, at, channels);
    const [bx, by, bz] = normalAt(decoded, at, channels);
    const sine = Math.hypot(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx);
    const angle = (180 / Math.PI) * Math.atan2(sine, ax * bx + ay * by + az * bz);
    angles.sum += angle;
    angles.max = Math.max(angles.max, angle);
  }
  return angles;
}

/** Basis Universal knows of no alpha test, so the step's threshold only counts the texels that pass. */
export async function encode(step: EncodeStep, [texels]: Image[]): Promise<[Image, Counts]> {
  const { alphaThreshold, normalChannels } = step;
  const blocks = await encodeBlocks(texels, FORMATS[step.format]);
  const [{ data: original }, { data: decoded }] = [texels, await decodeWithBasis(blocks)];
  const counts = {
    ...emptyCounts(),
    squaredErrors: squaredErrorsOf(original, decoded),
    translucent: texels.width * texels.height - alphasFrom(255, original),
    ...(alphaThreshold && { covered: alphasFrom(alphaThreshold, decoded) }),
    ...(normalChannels && { angles: anglesOf(original, decoded, normalChannels) }),
  };
  return [blocks, counts];
}
