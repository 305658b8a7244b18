// What conversions counted on their way, as warnings.

import { containerOf, holdsFormat } from '../../core/containers.ts';
import { counted } from '../../core/counted.ts';
import { TexkilnError, type Warning } from '../../core/errors.ts';
import { isFloat, type Format } from '../../core/formats.ts';
import { addCounts, emptyCounts, type Counts } from '../../core/steps/counts.ts';
import type { Step } from '../../core/steps/step.ts';
import { formatRemedy, type Destination } from './targets/remedies.ts';

export type NonFinite = 'clamp' | 'error' | 'keep';

export function countsOf(countsByStep: Map<Step, Counts>, steps: Step[]): Counts {
  return [...new Set(steps)]
    .map((step) => countsByStep.get(step) ?? emptyCounts())
    .reduce(addCounts, emptyCounts());
}

export function nonFiniteCounts({ nan, infinite }: Counts): string {
  return `the input has ${counted(nan, 'texel')} with NaN and ${counted(infinite, 'texel')} with Inf`;
}

export function nonFiniteWarnings(counts: Counts, format: Format, nonFinite: NonFinite): Warning[] {
  if (counts.nan + counts.infinite === 0) return [];
  const code = 'non-finite';
  const found = nonFiniteCounts(counts);
  if (nonFinite === 'error') throw new TexkilnError(code, `${found}; mend them, or use nonFinite=clamp`);
  if (nonFinite === 'clamp')
    return [{ code, message: `${found}; NaN became 0, and ±Inf ±65504 or the format's limit` }];
  if (!format.codec && (format.encoding === 'float' || format.encoding === 'ufloat')) return [];
  return [{ code, message: `${found}, which ${format.name} cannot keep; NaN became 0, and Inf saturated` }];
}

function rangeRemedy(job: Destination, format: Format): string {
  if (isFloat(format) && format.bits[0] === 32)
    return 'no format is wider, so give allow=clamped if that will do';
  const container = holdsFormat(containerOf(job), 'rgba32float') ? '' : ' and container=ktx2';
  return formatRemedy(job, 'clamped', `use a wider format${container} to avoid that`);
}

function clampedWarnings({ clamped }: Counts, format: Format, job: Destination): Warning[] {
  if (clamped === 0) return [];
  const isHalf = isFloat(format) && format.bits[0] === 16;
  const found = isHalf ? 'had a magnitude too large for' : 'lay outside the range of';
  const message = `${counted(clamped, 'texel')} ${found} ${format.name} and saturated; ${rangeRemedy(job, format)}`;
  return [{ code: 'clamped', message }];
}

export function countWarnings(
  counts: Counts,
  format: Format,
  nonFinite: NonFinite,
  job: Destination,
): Warning[] {
  return [...nonFiniteWarnings(counts, format, nonFinite), ...clampedWarnings(counts, format, job)];
}
