import { FORMATS, isFloat } from '../core/formats.ts';
import type { CountStep, CoverageStep } from '../core/steps/host.ts';
import type { Image } from '../core/texture.ts';
import { NEAR_TIE, type Expectation } from './expectation.ts';
import { wrapped } from './footprints.ts';
import { one, quantize } from './rounding.ts';
import { texelReader } from './texels.ts';

/** From 0 to 1. NaN counts as 0. */
function alphasOf(image: Image): Float64Array {
  const read = texelReader(image);
  const full = one(FORMATS[image.format], 3);
  return Float64Array.from({ length: image.width * image.height }, (_, index) => {
    const alpha = read(index % image.width, Math.floor(index / image.width))[3] / full;
    return alpha > 0 ? Math.min(alpha, 1) : 0;
  });
}

export function countCovered(image: Image, cutoff: number): number {
  return alphasOf(image).filter((alpha) => alpha >= cutoff).length;
}

export function expectCount(step: CountStep, [input]: Image[]): Expectation {
  return () => ({ value: [countCovered(input, step.cutoff), input.width * input.height] });
}

/** The texels that can pass, the most deserving first. */
function ranking({ width, height, wrap }: CoverageStep, alphas: Float64Array): number[] {
  const around = alphas.map((_, index) => {
    let sum = 0;
    for (const dy of [-1, 0, 1]) {
      for (const dx of [-1, 0, 1]) {
        const neighbour =
          wrapped(Math.floor(index / width) + dy, height, wrap[1]) * width +
          wrapped((index % width) + dx, width, wrap[0]);
        sum += Math.round(alphas[neighbour] * 65535);
      }
    }
    return sum;
  });
  const scrambled = alphas.map((_, index) => Number((BigInt(index) * 2654435761n) % 2n ** 32n));
  return [...alphas.keys()]
    .filter((index) => alphas[index] > 0)
    .toSorted((a, b) => alphas[b] - alphas[a] || around[b] - around[a] || scrambled[a] - scrambled[b]);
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

  const passing = ranking(step, alphas).slice(0, wanted);
  const passes = new Uint8Array(alphas.length);
  for (const index of passing) passes[index] = 1;
  const pivot = passing.length > 0 ? alphas[passing[passing.length - 1]] : cutoff;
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
