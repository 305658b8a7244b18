// What the encoders' kernels count, for texels that were encoded on the host. Both images are RGBA8.

import type { EncodeStep } from '../../../core/steps/blocks.ts';
import { emptyCounts, type Counts } from '../../../core/steps/counts.ts';

export function alphasFrom(least: number, texels: Uint8Array): number {
  let count = 0;
  for (let at = 3; at < texels.length; at += 4) if (texels[at] >= least) count++;
  return count;
}

function normalAt(texels: Uint8Array, at: number, channels: number[]): number[] {
  const x = texels[at + channels[0]] / 127.5 - 1;
  const y = texels[at + channels[1]] / 127.5 - 1;
  return [
    x,
    y,
    channels.length > 2 ? texels[at + channels[2]] / 127.5 - 1 : Math.sqrt(Math.max(1 - x * x - y * y, 0)),
  ];
}

function anglesOf(original: Uint8Array, decoded: Uint8Array, channels: number[]): Counts['angles'] {
  const angles = { sum: 0, max: 0 };
  for (let at = 0; at < original.length; at += 4) {
    const a = normalAt(original, at, channels);
    const b = normalAt(decoded, at, channels);
    const sine = Math.sqrt(
      (a[1] * b[2] - a[2] * b[1]) ** 2 + (a[2] * b[0] - a[0] * b[2]) ** 2 + (a[0] * b[1] - a[1] * b[0]) ** 2,
    );
    const angle = (180 / Math.PI) * Math.atan2(sine, a[0] * b[0] + a[1] * b[1] + a[2] * b[2]);
    angles.sum += angle;
    angles.max = Math.max(angles.max, angle);
  }
  return angles;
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
    ...(normalChannels && { angles: anglesOf(original, decoded, normalChannels) }),
  };
}
