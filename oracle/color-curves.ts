// Tone curves as ICC.1 defines them, and their inverses.

import type { Curve } from '../core/color/curve.ts';
import { powerTable, raised } from './powers.ts';
import { clamp } from './rounding.ts';

export function toLight(curve: Curve, encoded: number): number {
  if (Array.isArray(curve)) {
    const position = encoded * (curve.length - 1);
    const share = position % 1;
    return (1 - share) * curve[Math.floor(position)] + share * curve[Math.ceil(position)];
  }
  const { g, a, b, c, d, e, f } = curve;
  if (encoded < d) return clamp(c * encoded + f, 0, 1);
  const base = a * encoded + b;
  return clamp(Math.max((base > 0 ? base ** g : 0) + e, c * d + f), 0, 1);
}

function betweenSamples(samples: number[], light: number): number {
  let [below, above] = [0, samples.length - 1];
  while (above - below > 1) {
    const middle = (below + above) >> 1;
    if (samples[middle] < light) below = middle;
    else above = middle;
  }
  return (below + (light - samples[below]) / (samples[above] - samples[below])) / (samples.length - 1);
}

/** Gives the least encoded value that has this much light, or 1 if none does. */
export function inverseOf(curve: Curve): (light: number) => number {
  const [black, white] = [toLight(curve, 0), toLight(curve, 1)];
  if (Array.isArray(curve))
    return (light) => (light <= black ? 0 : light > white ? 1 : betweenSamples(curve, light));
  const { g, a, b, c, d, e, f } = curve;
  const root = powerTable(1 / g);
  return (light) => {
    if (light <= black) return 0;
    if (light > white) return 1;
    if (light <= c * d + f) return (light - f) / c;
    return light <= e ? d : Math.max(d, (raised(root, light - e) - b) / a);
  };
}
