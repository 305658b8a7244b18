// `maxLuminance`, and the energy that it takes.

import type { ClampStep } from '../core/steps/host.ts';
import type { Span } from './bands.ts';
import { across, faceDirection, unit } from './envmap/sphere.ts';
import { blankAnswer, emptyTally, type Expectation, type Tally } from './expectation.ts';
import { texelLoader, type Rows } from './texels.ts';

/** Of a float64 sum over an image, and of the float32 decoding that a candidate's input may have had. */
const SUM_ERROR = 2 ** -20;

/** 0 for a texel with NaN or Inf. */
function luminanceOf({ coefficients }: ClampStep, texel: Float64Array): number {
  let sum = 0;
  for (let c = 0; c < 3; c++) {
    if (!Number.isFinite(texel[c])) return 0;
    if (texel[c] > 0) sum += coefficients[c] * texel[c];
  }
  return sum;
}

export function expectClamp(step: ClampStep, [input]: Rows[]): Expectation {
  const load = texelLoader(input);
  const answer = blankAnswer(4);
  const { value, margin } = answer;
  return (x, y) => {
    load(x, y, value, 0);
    const excess = luminanceOf(step, value) / step.limit;
    for (let c = 0; c < 3; c++) {
      if (excess > 1) value[c] /= excess;
      margin[c] = excess > 1 ? Math.abs(value[c]) * 2 ** -40 : 0;
    }
    return answer;
  };
}

/** A patch of a plane subtends its area times the cube of the cosine between its direction and the plane's normal. */
function weightOf({ weighting, width, height }: ClampStep, x: number, y: number, alpha: number): number {
  const s = across(x + 0.5, width);
  switch (weighting) {
    case 'even':
      return 1;
    case 'alpha':
      return alpha > 0 ? Math.min(alpha, 1) : 0;
    case 'panorama':
      return Math.cos((across(y + 0.5, height) * Math.PI) / 2);
    case 'cube':
      return faceDirection(0, s, across((y % width) + 0.5, width))[0] ** 3;
    case 'octahedron': {
      const [u, v] = [Math.abs(s), Math.abs(across(y + 0.5, height))];
      const [a, b, c] = unit(u + v <= 1 ? [u, v, 1 - u - v] : [1 - v, 1 - u, u + v - 1]);
      return (a + b + c) ** 3;
    }
  }
}

export function countClamp(step: ClampStep, input: Rows, { top, bottom }: Span): Tally {
  const load = texelLoader(input);
  const texel = new Float64Array(4);
  let [fireflies, doubtful, energy, removed, dimmed] = [0, 0, 0, 0, 0];
  for (let y = top; y < bottom; y++) {
    for (let x = 0; x < step.width; x++) {
      load(x, y, texel, 0);
      const [luminance, weight] = [luminanceOf(step, texel), weightOf(step, x, y, texel[3])];
      if (weight === 0) continue;
      energy += weight * luminance;
      if (luminance !== step.limit && Math.abs(luminance / step.limit - 1) < 2 ** -50) doubtful++;
      if (luminance <= step.limit) continue;
      fireflies++;
      removed += weight * (luminance - step.limit);
      dimmed += weight * luminance;
    }
  }
  const { counts, margins } = emptyTally();
  counts.light = { fireflies, energy, removed };
  margins.light = { fireflies: doubtful, energy: SUM_ERROR * energy, removed: SUM_ERROR * dimmed };
  return { counts, margins };
}
