import { FORMATS, type Format } from '../core/formats.ts';
import { LISTED_MISMATCHES, type LevelVerdict } from '../core/report.ts';
import { stepsFor, type Step } from '../core/steps.ts';
import type { Image } from '../core/texture.ts';
import { expectation, imageOf } from './evaluate.ts';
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

/** One layer of a result, to be judged. */
export interface Evidence {
  /** The step of each level. */
  levels: Step[];
  /** The sources, the levels, and any steps between them. */
  images: Map<Step, Image>;
  layer: number;
}

/** A texel passes if each channel is what some number within the margin rounds to. */
function accepts(format: Format, { value, margin, rounding }: Exact, actual: number[]): boolean {
  const shifted = (side: number): number[] =>
    margin ? value.map((exact, c) => (Number.isFinite(exact) ? exact + side * margin[c] : exact)) : value;
  const [low, high] = [shifted(-1), shifted(1)];
  const between = (least: number[], most: number[]): boolean =>
    actual.every((stored, c) =>
      Number.isNaN(stored) ? Number.isNaN(least[c]) : least[c] <= stored && stored <= most[c],
    );

  if (format.encoding !== 'shared-exponent') {
    return between(quantize(format, low, rounding), quantize(format, high, rounding));
  }
  // Within the margin the shared exponent may change, and every channel's rounding with it.
  for (let exponent = sharedExponent(low); exponent <= sharedExponent(high); exponent++) {
    const at = (texel: number[]): number[] =>
      texel.map((channel) => roundToSharedExponent(channel, exponent));
    if (between(at(low), at(high))) return true;
  }
  return false;
}

function recordError(verdict: LevelVerdict, format: Format, exact: Exact, actual: number[]): void {
  for (const [c, stored] of actual.entries()) {
    if (stored === exact.value[c]) continue;
    const step = stepAt(format, exact.value, c);
    const error = Math.abs(stored - clamp(exact.value[c], lowest(format, c), highest(format, c))) / step;
    if (Number.isFinite(error) && error > verdict.maxError) {
      verdict.maxError = error;
      verdict.tolerance =
        ((exact.rounding?.[c] ?? 'nearest') === 'nearest' ? 0.5 : 1) + (exact.margin?.[c] ?? 0) / step;
    }
  }
}

function forJson(texel: number[]): (number | string)[] {
  return texel.map((value) => (Number.isFinite(value) ? value + 0 : String(value)));
}

/** Returns how many texels it checked. */
function compare(verdict: LevelVerdict, expected: Expectation, image: Image, layer: number): number {
  const format = FORMATS[image.format];
  const read = texelReader(image);
  const texels = image.width * image.height;
  const checked = Math.min(expected.samples ?? texels, texels);
  for (let sample = 0; sample < checked; sample++) {
    // One texel from each equal stretch. The golden ratio keeps them out of any one column.
    const index =
      checked === texels ? sample : Math.floor(((sample + ((sample * 0.618034) % 1)) * texels) / checked);
    const [x, y] = [index % image.width, Math.floor(index / image.width)];
    const exact = expected(x, y);
    const actual = read(x, y);
    recordError(verdict, format, exact, actual);
    if (accepts(format, exact, actual) || verdict.mismatches++ >= LISTED_MISMATCHES) continue;
    const rounded = quantize(format, exact.value, exact.rounding);
    verdict.firstMismatches.push({ layer, x, y, expected: forJson(rounded), actual: forJson(actual) });
  }
  return checked;
}

/**
 * Judges each step from its inputs as they were stored, so that allowed rounding does not add up. A step
 * that is not a level counts toward the first level that needs it.
 */
export function judge({ levels, images, layer }: Evidence): LevelVerdict[] {
  const judged = new Set<Step>();
  return levels.map((output, level) => {
    const { width, height } = output;
    const verdict = { level, width, height, texels: width * height, ...noFindings() };
    for (const step of stepsFor([output])) {
      if (judged.has(step) || step.kind === 'source') continue;
      judged.add(step);
      const inputs = step.inputs.map((input) => imageOf(input, images));
      const checked = compare(verdict, expectation(step, inputs), imageOf(step, images), layer);
      if (step.width === width && step.height === height) verdict.texels = Math.min(verdict.texels, checked);
    }
    return verdict;
  });
}

function noFindings(): Omit<LevelVerdict, 'level' | 'width' | 'height' | 'texels'> {
  return { mismatches: 0, maxError: 0, tolerance: 0.5, firstMismatches: [] };
}
