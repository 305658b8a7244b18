import { FORMATS, isFloat } from '../core/formats.ts';
import type { CountStep, CoverageStep } from '../core/steps/host.ts';
import type { Image } from '../core/texture.ts';
import { NEAR_TIE, type Expectation } from './expectation.ts';
import { wrapped } from './footprints.ts';
import { one, quantize } from './rounding.ts';
import { texelLoader, texelReader, type Rows } from './texels.ts';

/** From 0 to 1. NaN counts as 0. */
function alphasOf(image: Image): Float64Array {
  const load = texelLoader(image);
  const texel = new Float64Array(4);
  const full = one(FORMATS[image.format], 3);
  return new Float64Array(image.width * image.height).map((_, index) => {
    load(index % image.width, Math.floor(index / image.width), texel, 0);
    const alpha = texel[3] / full;
    return alpha > 0 ? Math.min(alpha, 1) : 0;
  });
}

export function countCovered(image: Rows, cutoff: number): number {
  return alphasOf(image).reduce((count, alpha) => count + Number(alpha >= cutoff), 0);
}

export function expectCount(step: CountStep, [input]: Image[]): Expectation {
  return () => ({ value: [countCovered(input, step.cutoff), input.width * input.height] });
}

/** Marks the `wanted` most deserving texels, and gives the alpha of the last of them. An alpha of 0 never passes. */
function markPassing(
  { width, height, wrap }: CoverageStep,
  alphas: Float64Array,
  wanted: number,
): [passes: Uint8Array, last?: number] {
  const sorted = alphas.toSorted();
  const count = Math.min(wanted, alphas.length - 1 - sorted.lastIndexOf(0));
  const passes = new Uint8Array(alphas.length);
  if (count === 0) return [passes];
  const last = sorted[alphas.length - count];

  const around = (index: number): number => {
    let sum = 0;
    for (let dy = -1; dy <= 1; dy++) {
      for (let dx = -1; dx <= 1; dx++) {
        const neighbour =
          wrapped(Math.floor(index / width) + dy, height, wrap[1]) * width +
          wrapped((index % width) + dx, width, wrap[0]);
        sum += Math.round(alphas[neighbour] * 65535);
      }
    }
    return sum;
  };
  // Only texels with the last alpha need the rest of the rule. It fits one number, of which the greatest is best.
  const rankOf = (index: number): number =>
    around(index) * 2 ** 32 - Number((BigInt(index) * 2654435761n) % 2n ** 32n);
  const tied: number[] = [];
  let places = count;
  for (let index = 0; index < alphas.length; index++) {
    if (alphas[index] === last) tied.push(index);
    passes[index] = Number(alphas[index] > last);
    places -= passes[index];
  }
  const ranks = Float64Array.from(tied, rankOf);
  const lastRank = ranks.toSorted()[tied.length - places];
  for (const [at, index] of tied.entries()) passes[index] = Number(ranks[at] >= lastRank);
  return [passes, last];
}

export function expectCoverage(step: CoverageStep, [level, count]: Image[]): Expectation {
  const { cutoff, width } = step;
  const format = FORMATS[step.format];
  const full = one(format, 3);
  const read = texelReader(level);
  const alphas = alphasOf(level);
  const [covered, total] = texelReader(count)(0, 0);
  const wanted = Math.round((covered / total) * alphas.length);
  if (wanted === countCovered(level, cutoff)) return (x, y) => ({ value: read(x, y) });

  const [passes, pivot = cutoff] = markPassing(step, alphas, wanted);
  const stretched = (alpha: number): number => {
    if (alpha === 1) return 1;
    return alpha < pivot ? (alpha * cutoff) / pivot : cutoff + ((alpha - pivot) * (1 - cutoff)) / (1 - pivot);
  };
  // The stored numbers on each side of the cutoff. The nudge keeps k / 255 × 255 from rounding up to k + 1.
  const stored = (value: number, rounding: 'up' | 'down'): number =>
    quantize(format, [0, 0, 0, value], [rounding, rounding, rounding, rounding])[3];
  const leastPassing = stored(cutoff * full * (1 - 2 ** -50), 'up');
  const mostFailing = stored(leastPassing * (1 - 2 ** -50), 'down');

  return (x, y) => {
    const alpha = stretched(alphas[y * width + x]) * full;
    const held = passes[y * width + x] ? Math.max(alpha, leastPassing) : Math.min(alpha, mostFailing);
    return {
      value: read(x, y).with(3, held),
      margin: [0, 0, 0, isFloat(format) ? held * 2 ** -40 : NEAR_TIE],
    };
  };
}
