// What an `encode` step should have counted, worked out from its decoded blocks.

import { FORMATS, isFloat, type Format } from '../../core/formats.ts';
import type { Counts } from '../../core/steps/counts.ts';
import { emptyTally, type Tally } from '../expectation.ts';
import { angleOf } from './angles.ts';
import { isCutOut, type Encoding, type Texel } from './block.ts';
import { holdsNegatives, scaleOf } from './decode.ts';

function squaredErrors(step: Encoding, texels: Texel[]): number[] {
  const sums = [0, 0, 0, 0];
  for (const texel of texels) {
    const { given, decoded } = texel;
    for (let c = isCutOut(step, texel) ? 3 : 0; c < given.length; c++)
      sums[c] += (decoded[c] - given[c]) ** 2;
  }
  return sums;
}

function sumAndMax(values: number[]): Counts['angles'] {
  return { sum: values.reduce((a, b) => a + b), max: Math.max(...values) };
}

/** `input` is the format of the texels. */
export function tallyOf(step: Encoding, input: Format, texels: Texel[]): Tally {
  const { alphaThreshold, normalChannels } = step;
  const { counts, margins } = emptyTally();
  const count = (test: (texel: Texel) => boolean): number => texels.filter(test).length;
  const countColors = (test: (value: number) => boolean): number =>
    count(({ stored }) => stored.slice(0, 3).some(test));

  counts.squaredErrors = squaredErrors(step, texels);
  counts.translucent = count(({ given }) => !isFloat(input) && given.length === 4 && given[3] < 255);
  if (alphaThreshold !== undefined) counts.covered = count(({ decoded }) => decoded[3] >= alphaThreshold);
  if (isFloat(input)) {
    counts.nan = countColors(Number.isNaN);
    counts.infinite = countColors((value) => Math.abs(value) === Infinity);
    if (!holdsNegatives(FORMATS[step.format]))
      counts.clamped = countColors((value) => value < 0 && value > -Infinity);
  }
  if (normalChannels) {
    const angles = texels.map((texel) => angleOf(texel, normalChannels, scaleOf(input)));
    counts.angles = sumAndMax(angles.map(([angle]) => angle));
    margins.angles = sumAndMax(angles.map(([, margin]) => margin));
  }
  return { counts, margins };
}

function byName({
  nan,
  infinite,
  clamped,
  translucent,
  covered,
  squaredErrors,
  angles,
}: Counts): Record<string, number | undefined> {
  const [r, g, b, a] = squaredErrors ?? [];
  return {
    'squared error of R': r,
    'squared error of G': g,
    'squared error of B': b,
    'squared error of A': a,
    'count of translucent texels': translucent,
    'count of covered texels': covered,
    'count of texels with NaN': nan,
    'count of texels with Inf': infinite,
    'count of clamped texels': clamped,
    'sum of angles': angles?.sum,
    'largest angle': angles?.max,
  };
}

/** A message for each count that was reported wrongly. A count that is left out is taken as 0. */
export function miscounts({ counts, margins }: Tally, reported: Counts): string[] {
  const [ours, allowed, theirs]: Record<string, number | undefined>[] = [counts, margins, reported].map(
    byName,
  );
  return Object.entries(ours).flatMap(([name, value = 0]) => {
    const claim = theirs[name] ?? 0;
    // Past 2^53 a sum depends on the order of its terms.
    const margin = value > Number.MAX_SAFE_INTEGER ? value * 2 ** -30 : (allowed[name] ?? 0);
    return Math.abs(claim - value) <= margin ? [] : [`the ${name} is ${value}, and was reported as ${claim}`];
  });
}
