import type { ColorSpace } from '../color/space.ts';
import type { Shape } from '../texture.ts';
import type { Step } from './step.ts';

/** A float is read as at most this large, so that no product overflows float32. */
export const BRIGHTEST = 2 ** 80;

/** A float input counts as `clamped` from this many times the output's limit, which rounding never reaches. */
export const OVER_RANGE = 1 + 2 ** -10;

/**
 * Each texel in another colour space: curve, matrix, curve. Both formats are unsigned normalized or float.
 * Light that the output cannot hold is clipped channel by channel. A NaN or Inf that is kept stays in its
 * channel, and adds nothing to the others.
 */
export interface ColorStep extends Shape {
  kind: 'color';
  inputs: [Step];
  /** Its curves apply to codes, whatever the input's format says. */
  from: ColorSpace;
  /** Its curves apply to codes. A float output is linear. */
  to: ColorSpace;
  /** A float input is not linear: it is rounded to a 16-bit code, to which the curves apply. */
  encodedFloats: boolean;
  /** Colour is divided by alpha, in linear light, before it is clipped. */
  unpremultiply: boolean;
  /** Colour is multiplied by alpha after it is clipped. Light with no coverage that was premultiplied stays. */
  premultiply: boolean;
  /** Linear light in the output's space, which fills what alpha leaves. The result is opaque. */
  background?: number[];
  /** NaN becomes 0 and ±Inf ±65504. */
  makeFinite: boolean;
}

declare module './step.ts' {
  interface StepKinds {
    color: ColorStep;
  }
}
