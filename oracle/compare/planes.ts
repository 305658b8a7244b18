// An image's channels as numbers on the scale of a comparison, with the top row first.

import { FORMATS } from '../../core/formats.ts';
import type { Image } from '../../core/texture.ts';
import { one } from '../rounding.ts';
import { linearToSrgb, srgbToLinear } from '../srgb.ts';
import { texelReader } from '../texels.ts';
import { DARKEST_LIGHT, type Reading, type Scale } from './scale.ts';

const CURVES: Record<Exclude<Reading['curve'], 'none'>, (value: number) => number> = {
  srgb: linearToSrgb,
  log: (light) => Math.sign(light) * Math.log2(1 + Math.abs(light) / DARKEST_LIGHT),
  signed: (component) => (component + 1) / 2,
};

function multiplied(value: number, alpha: number, how: Reading['multiply']): number {
  return how === 'linear' ? value * alpha : linearToSrgb(srgbToLinear(value) * alpha);
}

/** R, G, B and A. Missing colour is 0, and missing alpha opaque. NaN and Inf stay what they are. */
export function planesOf(image: Image, scale: Scale, { curve, multiply, bottomUp }: Reading): Float64Array[] {
  const { width, height } = image;
  const format = FORMATS[image.format];
  const ones = format.bits.map((_, channel) => (scale.one ? one(format, channel) : 1));
  const top = scale.one ?? 1;
  const encode = curve === 'none' ? undefined : CURVES[curve];
  const planes = Array.from({ length: 4 }, () => new Float64Array(width * height));
  planes[3].fill(scale.one ?? scale.peaks[0]);

  const read = texelReader(image);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const texel = read(x, bottomUp ? height - 1 - y : y);
      const alpha = multiply ? texel[3] / ones[3] : 1;
      for (let channel = 0; channel < texel.length; channel++) {
        // Multiplying first keeps whole codes whole.
        planes[channel][at] = (texel[channel] * top) / ones[channel];
        if (channel === 3 || (!encode && alpha === 1)) continue;
        const value = texel[channel] / ones[channel];
        const shown = alpha === 1 ? value : multiplied(value, alpha, multiply);
        planes[channel][at] = top * (encode ? encode(shown) : shown);
      }
    }
  }
  return planes;
}

/** Counts the places where NaN or Inf meets anything else. Both sides become 0 wherever either has one. */
export function settleNonFinite(a: Float64Array, b: Float64Array, counted: number): number {
  let count = 0;
  for (let at = 0; at < a.length; at++) {
    if (Number.isFinite(a[at]) && Number.isFinite(b[at])) continue;
    if (at < counted && !Object.is(a[at], b[at])) count++;
    a[at] = b[at] = 0;
  }
  return count;
}
