// Normal maps, and the roughness that their spread implies.

import { FORMATS, isFloat, type Format } from '../core/formats.ts';
import type { RoughnessStep } from '../core/steps/host.ts';
import type { NormalRule } from '../core/steps/resample.ts';
import type { Image } from '../core/texture.ts';
import { FLOAT_ERROR, NEAR_TIE, type Exact, type Expectation } from './expectation.ts';
import { clamp, one } from './rounding.ts';
import { texelReader } from './texels.ts';

/** A mean shorter than this has no direction, and becomes +Z. */
const SHORTEST = 2 ** -10;

/** X, Y, Z and alpha, and a bound on the error of working them out in float32. */
function decode(format: Format, rule: NormalRule, texel: number[]): [vector: number[], error: number] {
  const [x, y, z] = [0, 1, 2].map((c) => {
    const value = (texel[c] ?? 0) / one(format, Math.min(c, format.channels - 1));
    return clamp(rule.signedInput ? value : 2 * value - 1, -1, 1);
  });
  const alpha = format.channels === 4 ? clamp(texel[3] / one(format, 3), -1, 1) : 1;
  const error = 8 * FLOAT_ERROR;
  if (!rule.rebuildZ) return [[x, rule.flipY ? -y : y, z, alpha], error];
  // A square root magnifies errors near zero.
  const rebuilt = Math.sqrt(Math.max(0, 1 - x * x - y * y));
  return [
    [x, rule.flipY ? -y : y, rebuilt, alpha],
    error + Math.min(Math.sqrt(5 * error), (5 * error) / rebuilt),
  ];
}

export function meanNormal(
  from: Format,
  to: Format,
  rule: NormalRule,
  samples: { texel: number[]; weight: number }[],
): Exact {
  const total = samples.reduce((sum, { weight }) => sum + weight, 0);
  let mean = [0, 0, 0, 0];
  let error = 0;
  for (const { texel, weight } of samples) {
    const [vector, own] = decode(from, rule, texel);
    mean = mean.map((sum, c) => sum + (weight / total) * vector[c]);
    error += Math.abs(weight / total) * (own + (samples.length + 3) * FLOAT_ERROR);
  }
  const length = Math.hypot(mean[0], mean[1], mean[2]);
  let vectorError = error;
  if (rule.renormalize) {
    mean =
      length < SHORTEST
        ? [0, 0, 1, mean[3]]
        : [mean[0] / length, mean[1] / length, mean[2] / length, mean[3]];
    vectorError =
      Math.abs(length - SHORTEST) < 2 * error
        ? Infinity
        : (4 * error) / Math.max(length, SHORTEST) + 8 * FLOAT_ERROR;
  }
  return {
    value: to.bits.map((_, c) => (c === 3 || rule.signedOutput ? mean[c] : (mean[c] + 1) / 2) * one(to, c)),
    margin: to.bits.map((_, c) => ((c === 3 ? error : vectorError) + FLOAT_ERROR) * one(to, c)),
  };
}

/**
 * Normals whose mean has length r are taken as a von Mises–Fisher lobe with 1/κ = (1 − r²) / (3r − r³), and
 * GGX's α² grows by 2/κ. Perceptual roughness is √α. The first 2⁻¹⁸ of 1 − r² is float32 noise.
 */
export function expectRoughness(step: RoughnessStep, [level, meanNormals]: Image[]): Expectation {
  const format = FORMATS[step.format];
  const read = texelReader(level);
  const readNormal = texelReader(meanNormals);
  return (x, y) => {
    const r = Math.min(Math.hypot(...readNormal(x, y).slice(0, 3)), 1);
    const growth = (2 * Math.max(0, 1 - r ** 2 - 2 ** -18)) / (3 * r - r ** 3);
    const value = read(x, y).map((stored, c) => {
      if (!step.channels.includes(c) || growth === 0) return stored;
      return Math.min((stored / one(format, c)) ** 4 + growth, 1) ** 0.25 * one(format, c);
    });
    const margin = value.map((exact, c) =>
      step.channels.includes(c) ? (isFloat(format) ? exact * FLOAT_ERROR : NEAR_TIE) : 0,
    );
    return { value, margin };
  };
}
