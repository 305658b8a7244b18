import { emptyCounts, type Counts } from '../../../core/steps/counts.ts';
import type { ClampStep } from '../../../core/steps/host.ts';
import type { Image } from '../../../core/texture.ts';

/** In proportion to the solid angle of each texel in a row. */
function rowWeights({ weighting, width, height }: ClampStep, y: number, weights: Float64Array): void {
  if (weighting === 'even' || weighting === 'alpha') return;
  if (weighting === 'panorama') return void weights.fill(Math.sin((Math.PI * (y + 0.5)) / height));
  const t = Math.abs(2 * (y % width) + 1 - width) / width;
  for (let x = 0; x < width; x++) {
    const s = Math.abs(2 * x + 1 - width) / width;
    const fold = weighting === 'cube' ? 0 : Math.max(s + t - 1, 0);
    const depth = weighting === 'cube' ? 1 : 1 - s - t;
    const squared = (s - fold) ** 2 + (t - fold) ** 2 + depth ** 2;
    weights[x] = 1 / (squared * Math.sqrt(squared));
  }
}

/** It changes its input. The sums are in float64, which no GPU has. */
export function clampLuminance(step: ClampStep, [image]: Image[]): [Image, Counts] {
  const { width, height, limit } = step;
  const [red, green, blue] = step.coefficients;
  const byAlpha = step.weighting === 'alpha';
  const floats = new Float32Array(image.data.buffer, image.data.byteOffset, image.data.length / 4);
  const weights = new Float64Array(width).fill(1);
  const light = { fireflies: 0, energy: 0, removed: 0 };
  for (let y = 0, at = 0; y < height; y++) {
    rowWeights(step, y, weights);
    for (let x = 0; x < width; x++, at += 4) {
      const r = floats[at];
      const g = floats[at + 1];
      const b = floats[at + 2];
      if (!Number.isFinite(r + g + b)) continue;
      const luminance = red * Math.max(r, 0) + green * Math.max(g, 0) + blue * Math.max(b, 0);
      const weight = byAlpha ? Math.min(Math.max(floats[at + 3] || 0, 0), 1) : weights[x];
      light.energy += weight * luminance;
      if (luminance <= limit) continue;
      if (weight > 0) light.fireflies++;
      light.removed += weight * (luminance - limit);
      for (let c = 0; c < 3; c++) floats[at + c] *= limit / luminance;
    }
  }
  return [image, { ...emptyCounts(), light }];
}
