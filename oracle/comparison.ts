// One image against what it should be, texel by texel.

import { FORMATS, type Format } from '../core/formats.ts';
import type { Image } from '../core/texture.ts';
import type { Exact, Expectation } from './expectation.ts';
import {
  clamp,
  highest,
  lowest,
  quantize,
  roundToSharedExponent,
  sharedExponent,
  stepAt,
} from './rounding.ts';
import { texelReader } from './texels.ts';
import { shifted } from './intermediates.ts';
import { addMismatch, paint, type Judgement, type Terms } from './verdict.ts';

function same(a: number[], b: number[]): boolean {
  for (let c = 0; c < a.length; c++) if (a[c] !== b[c]) return false;
  return true;
}

/** Each channel must be what some number within the margin rounds to, or within `tolerance` of `rounded`. */
function accepts(
  format: Format,
  exact: Exact,
  rounded: number[],
  actual: number[],
  tolerance: number,
): boolean {
  const [low, high] = [shifted(exact, -1), shifted(exact, 1)];
  const between = (least: number[], most: number[]): boolean =>
    actual.every((stored, c) =>
      Number.isNaN(stored)
        ? Number.isNaN(least[c])
        : (least[c] <= stored && stored <= most[c]) ||
          Math.abs(stored - rounded[c]) <= tolerance * stepAt(format, exact.value, c),
    );

  if (format.encoding !== 'shared-exponent') {
    return between(quantize(format, low, exact.rounding), quantize(format, high, exact.rounding));
  }
  // Within the margin the shared exponent may change, and every channel's rounding with it.
  for (let exponent = sharedExponent(low); exponent <= sharedExponent(high); exponent++) {
    const at = (texel: number[]): number[] =>
      texel.map((channel) => roundToSharedExponent(channel, exponent));
    if (between(at(low), at(high))) return true;
  }
  return false;
}

/** Returns the texel's largest error, and keeps the level's in `verdict`. */
function measure(
  verdict: Judgement,
  format: Format,
  exact: Exact,
  actual: number[],
  tolerance: number,
): number {
  let largest = 0;
  for (let c = 0; c < actual.length; c++) {
    if (actual[c] === exact.value[c]) continue;
    const step = stepAt(format, exact.value, c);
    const error = Math.abs(actual[c] - clamp(exact.value[c], lowest(format, c), highest(format, c))) / step;
    largest = Math.max(largest, error);
    if (Number.isFinite(error) && error > verdict.maxError) {
      verdict.maxError = error;
      verdict.tolerance =
        ((exact.rounding?.[c] ?? 'nearest') === 'nearest' ? 0.5 : 1) +
        Math.max((exact.margin?.[c] ?? 0) / step, tolerance);
    }
  }
  return largest;
}

/** Returns how many texels it checked. */
export function compare(verdict: Judgement, expected: Expectation, image: Image, terms: Terms): number {
  const { layer, tolerance = 0, stopEarly } = terms;
  const { width, height } = image;
  const format = FORMATS[image.format];
  const read = texelReader(image);
  const texels = width * height;
  const checked = Math.min(expected.samples ?? texels, texels);
  const painted = width === verdict.width && height === verdict.height;
  for (let sample = 0; sample < checked; sample++) {
    // One texel from each equal stretch. The golden ratio keeps them out of any one column.
    const index =
      checked === texels ? sample : Math.floor(((sample + ((sample * 0.618034) % 1)) * texels) / checked);
    const x = index % width;
    const y = (index - x) / width;
    const exact = expected(x, y);
    const actual = read(x, y);
    if (same(exact.value, actual)) continue;
    const error = measure(verdict, format, exact, actual, tolerance);
    const rounded = quantize(format, exact.value, exact.rounding);
    if (same(rounded, actual)) continue;
    const accepted = accepts(format, exact, rounded, actual, tolerance);
    if (painted) paint(verdict, index, accepted, error);
    if (accepted) continue;
    addMismatch(verdict, { layer, x, y }, rounded, actual);
    if (stopEarly) return sample + 1;
  }
  return checked;
}
