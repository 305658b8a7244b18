// The split-sum table as the integral that it is. Its rule of quadrature is not the kernels', and is far finer.

import type { BrdfStep } from '../core/steps/brdf.ts';
import type { Expectation } from './expectation.ts';

/** What a kernel's own quadrature and rounding may leave. docs/numerics.md has the measurement. */
const MARGIN = 2 ** -12;

/** The tanh-sinh rule on 0 to 1. Its points crowd toward the ends, where these integrands change fastest. */
const SPACING = 1 / 8;
const POINTS = Array.from({ length: 43 }, (_, index) => {
  const t = (index - 21) * SPACING;
  const stretched = (Math.PI / 2) * Math.sinh(t);
  return {
    at: (1 + Math.tanh(stretched)) / 2,
    weight: (SPACING * (Math.PI / 4) * Math.cosh(t)) / Math.cosh(stretched) ** 2,
  };
});

/** Smith's Λ for GGX: the area of the facets that face away from a direction, over the area that the surface shows it. */
function lambda(alpha: number, cosine: number): number {
  const tangent2 = 1 / (cosine * cosine) - 1;
  return (Math.sqrt(1 + alpha * alpha * tangent2) - 1) / 2;
}

/**
 * The integral of BRDF · n·l over the light's directions, taken over the half vectors h. At one azimuth, GGX has the
 * share tan²θ / (α² + tan²θ) of D · n·h within θ of the normal. Over that share, G · F · v·h / (n·v · n·h) is left.
 */
export function splitSum(cosView: number, roughness: number): [scale: number, bias: number] {
  const alpha = roughness ** 2;
  const sinView = Math.sqrt(1 - cosView ** 2);
  const masking = lambda(alpha, cosView);
  let [scale, bias] = [0, 0];
  // The half vectors that lean toward the view, and those that lean away. The other half circle mirrors these.
  for (const quarter of [0, 1]) {
    for (const azimuth of POINTS) {
      const toward = sinView * Math.cos(((quarter + azimuth.at) * Math.PI) / 2);
      // A half vector that leans further reflects the view below the horizon.
      const steepest = Math.tan(Math.PI / 4 + Math.atan2(toward, cosView) / 2);
      const lit = steepest ** 2 / (alpha ** 2 + steepest ** 2);
      for (const { at, weight } of POINTS) {
        const share = lit * at;
        const tangent = alpha * Math.sqrt(share / (1 - share));
        const cosHalf = 1 / Math.sqrt(1 + tangent * tangent);
        const viewHalf = (cosView + toward * tangent) * cosHalf;
        const cosLight = 2 * viewHalf * cosHalf - cosView;
        const unblocked = 1 / (1 + masking + lambda(alpha, cosLight));
        const reflected = ((azimuth.weight / 2) * lit * weight * unblocked * viewHalf) / (cosView * cosHalf);
        const grazing = 1 - viewHalf;
        const fresnel = grazing * grazing * grazing * grazing * grazing;
        scale += reflected * (1 - fresnel);
        bias += reflected * fresnel;
      }
    }
  }
  return [scale, bias];
}

export function expectBrdf({ width, height }: BrdfStep): Expectation {
  return (x, y) => ({ value: splitSum((x + 0.5) / width, (y + 0.5) / height), margin: [MARGIN, MARGIN] });
}
