// What the final blocks of a strip have lost, counted as the encoders count it.

import { FORMATS, isSigned, type Format } from '../../../core/formats.ts';
import type { RdoStep } from '../../../core/steps/blocks.ts';
import type { Counts } from '../../../core/steps/counts.ts';
import { codeOfOne } from './codes.ts';
import type { Part } from './parts.ts';

function decodeStrip({ format, width, height }: RdoStep, file: DataView, parts: Part[]): Int32Array {
  const { blockWidth, blockHeight, bytes } = FORMATS[format];
  const [strip, block] = [new Int32Array(4 * width * height), new Int32Array(4 * blockWidth * blockHeight)];
  for (let top = 0, at = 0; top < height; top += blockHeight) {
    for (let left = 0; left < width; left += blockWidth, at += bytes) {
      const length = 4 * Math.min(blockWidth, width - left);
      for (const { offset, decode } of parts) {
        decode(file, at + offset, block);
        for (let y = 0; y < Math.min(blockHeight, height - top); y++) {
          const row = 4 * ((top + y) * width + left);
          for (let code = 0; code < length; code++) strip[row + code] += block[4 * y * blockWidth + code];
        }
      }
    }
  }
  return strip;
}

function angles(
  given: Int32Array,
  decoded: Int32Array,
  channels: number[],
  texels: Format,
): Counts['angles'] {
  const [scale, bias] = isSigned(texels) ? [1 / codeOfOne(texels), 0] : [2 / codeOfOne(texels), -1];
  function setNormal(codes: Int32Array, texel: number, into: Float64Array): void {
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

export function lossesOf(
  step: RdoStep,
  texels: Format,
  given: Int32Array,
  file: DataView,
  parts: Part[],
): Partial<Counts> {
  const { alphaThreshold, normalChannels } = step;
  const decoded = decodeStrip(step, file, parts);
  // BC1 has no colour for a texel that fails the alpha test.
  const leastColored = FORMATS[step.format].codec === 'bc1' ? (alphaThreshold ?? 0) : 0;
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
    ...(normalChannels && { angles: angles(given, decoded, normalChannels, texels) }),
  };
}
