// What the encoders' kernels count, for blocks that were chosen on the host: by ETC1S or by rdo.

import { FORMATS, highestCode, isSigned, type Format } from '../../../core/formats.ts';
import type { EncodeStep } from '../../../core/steps/blocks.ts';
import type { Counts } from '../../../core/steps/counts.ts';

/** The angles by which the blocks have turned the normals, in degrees. */
function normalAngles(
  given: ArrayLike<number>,
  decoded: ArrayLike<number>,
  channels: number[],
  texels: Format,
): Counts['angles'] {
  const [scale, bias] = isSigned(texels) ? [1 / highestCode(texels), 0] : [2 / highestCode(texels), -1];
  function setNormal(codes: ArrayLike<number>, texel: number, into: Float64Array): void {
    for (let axis = 0; axis < channels.length; axis++)
      into[axis] = scale * codes[texel + channels[axis]] + bias;
    if (channels.length === 2) into[2] = Math.sqrt(Math.max(1 - into[0] * into[0] - into[1] * into[1], 0));
  }
  const [a, b] = [new Float64Array(3), new Float64Array(3)];
  const found = { sum: 0, max: 0 };
  for (let texel = 0; texel < given.length; texel += 4) {
    setNormal(given, texel, a);
    setNormal(decoded, texel, b);
    const sine = Math.hypot(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]);
    const degrees = (180 / Math.PI) * Math.atan2(sine, a[0] * b[0] + a[1] * b[1] + a[2] * b[2]);
    found.sum += degrees;
    found.max = Math.max(found.max, degrees);
  }
  return found;
}

/** `given` and `decoded` hold four codes of `texels` for each texel. */
export function lossesOf(
  {
    format,
    alphaThreshold,
    normalChannels,
  }: Pick<EncodeStep, 'format' | 'alphaThreshold' | 'normalChannels'>,
  texels: Format,
  given: ArrayLike<number>,
  decoded: ArrayLike<number>,
): Partial<Counts> {
  // BC1 has no colour for a texel that fails the alpha test.
  const leastColored = FORMATS[format].codec === 'bc1' ? (alphaThreshold ?? 0) : 0;
  const sums = new Float64Array(4);
  let covered = 0;
  for (let texel = 0; texel < given.length; texel += 4) {
    for (let channel = given[texel + 3] < leastColored ? 3 : 0; channel < 4; channel++) {
      const miss = decoded[texel + channel] - given[texel + channel];
      sums[channel] += miss * miss;
    }
    if (decoded[texel + 3] >= (alphaThreshold ?? 0)) covered++;
  }
  return {
    squaredErrors: [...sums],
    ...(alphaThreshold !== undefined && { covered }),
    ...(normalChannels && { angles: normalAngles(given, decoded, normalChannels, texels) }),
  };
}
