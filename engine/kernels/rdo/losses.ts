// What the final blocks of a strip have lost, counted as the encoders count it.

import { FORMATS, type Format } from '../../../core/formats.ts';
import type { RdoStep } from '../../../core/steps/blocks.ts';
import type { Counts } from '../../../core/steps/counts.ts';
import { normalAngles } from '../encode/normal-angles.ts';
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
    ...(normalChannels && { angles: normalAngles(given, decoded, normalChannels, texels) }),
  };
}
