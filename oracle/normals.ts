// Normal maps, and the roughness that their spread implies.

import { FORMATS, isFloat, type Format } from '../core/formats.ts';
import type { RoughnessStep } from '../core/steps/host.ts';
import type { NormalRule } from '../core/steps/resample.ts';
import type { Image } from '../core/texture.ts';
import { blankAnswer, FLOAT_ERROR, NEAR_TIE, type Exact, type Expectation } from './expectation.ts';
import type { Samples } from './footprints.ts';
import { clamp, one } from './rounding.ts';
import { texelLoader } from './texels.ts';

/** A mean shorter than this has no direction, and becomes +Z. */
const SHORTEST = 2 ** -10;

/** Puts X, Y, Z and alpha into `vector`, and returns a bound on the error of working them out in float32. */
function decode(
  ones: number[],
  rule: NormalRule,
  values: Float64Array,
  at: number,
  vector: Float64Array,
): number {
  for (let c = 0; c < 3; c++) {
    const value = c < ones.length ? values[at + c] / ones[c] : 0;
    vector[c] = clamp(rule.signedInput ? value : 2 * value - 1, -1, 1);
  }
  vector[3] = ones.length === 4 ? clamp(values[at + 3] / ones[3], -1, 1) : 1;
  if (rule.flipY) vector[1] = -vector[1];
  const error = 8 * FLOAT_ERROR;
  if (!rule.rebuildZ) return error;
  vector[2] = Math.sqrt(Math.max(0, 1 - vector[0] * vector[0] - vector[1] * vector[1]));
  // A square root magnifies errors near zero.
  return error + Math.min(Math.sqrt(5 * error), (5 * error) / vector[2]);
}

/** Gives the vector a length of 1, and returns what becomes of its error. */
function renormalize(mean: Float64Array, error: number): number {
  const length = Math.sqrt(mean[0] * mean[0] + mean[1] * mean[1] + mean[2] * mean[2]);
  for (let c = 0; c < 3; c++) mean[c] = length < SHORTEST ? Number(c === 2) : mean[c] / length;
  if (Math.abs(length - SHORTEST) < 2 * error) return Infinity;
  return (4 * error) / Math.max(length, SHORTEST) + 8 * FLOAT_ERROR;
}

export function meanNormal(from: Format, to: Format, rule: NormalRule): (samples: Samples) => Exact {
  const [givenOnes, ones] = [from, to].map((format) => format.bits.map((_, c) => one(format, c)));
  const [vector, mean] = [new Float64Array(4), new Float64Array(4)];
  const answer = blankAnswer(to.channels);
  return ({ count, weights, values }) => {
    let total = 0;
    for (let i = 0; i < count; i++) total += weights[i];
    for (let c = 0; c < 4; c++) mean[c] = 0;
    let error = 0;
    for (let i = 0; i < count; i++) {
      const share = weights[i] / total;
      const own = decode(givenOnes, rule, values, 4 * i, vector);
      for (let c = 0; c < 4; c++) mean[c] += share * vector[c];
      error += Math.abs(share) * (own + (count + 3) * FLOAT_ERROR);
    }
    const vectorError = rule.renormalize ? renormalize(mean, error) : error;
    for (let c = 0; c < ones.length; c++) {
      answer.value[c] = (c === 3 || rule.signedOutput ? mean[c] : (mean[c] + 1) / 2) * ones[c];
      answer.margin[c] = ((c === 3 ? error : vectorError) + FLOAT_ERROR) * ones[c];
    }
    return answer;
  };
}

/**
 * Normals whose mean has length r are taken as a von Mises–Fisher lobe with 1/κ = (1 − r²) / (3r − r³), and
 * GGX's α² grows by 2/κ. Perceptual roughness is √α. The first 2⁻¹⁸ of 1 − r² is float32 noise.
 */
export function expectRoughness(step: RoughnessStep, [level, meanNormals]: Image[]): Expectation {
  const format = FORMATS[step.format];
  const [load, loadNormal] = [texelLoader(level), texelLoader(meanNormals)];
  const normal = new Float64Array(4);
  const answer = blankAnswer(format.channels);
  const { value, margin } = answer;
  return (x, y) => {
    load(x, y, value, 0);
    loadNormal(x, y, normal, 0);
    const r = Math.min(Math.hypot(normal[0], normal[1], normal[2]), 1);
    const growth = (2 * Math.max(0, 1 - r ** 2 - 2 ** -18)) / (3 * r - r ** 3);
    for (const c of step.channels) {
      if (growth !== 0)
        value[c] = Math.min((value[c] / one(format, c)) ** 4 + growth, 1) ** 0.25 * one(format, c);
      margin[c] = isFloat(format) ? value[c] * FLOAT_ERROR : NEAR_TIE;
    }
    return answer;
  };
}
