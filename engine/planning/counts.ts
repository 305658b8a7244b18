// What conversions counted on their way, as warnings.

import { counted } from '../../core/counted.ts';
import { TexkilnError, type Warning } from '../../core/errors.ts';
import { isFloat, type Format } from '../../core/formats.ts';
import { addCounts, emptyCounts, type Counts } from '../../core/steps/counts.ts';
import type { Step } from '../../core/steps/step.ts';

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

function clampedWarnings({ clamped }: Counts, format: Format): Warning[] {
  if (clamped === 0) return [];
  const isHalf = isFloat(format) && format.bits[0] === 16;
  const found = isHalf ? 'had a magnitude too large for' : 'lay outside the range of';
  const message = `${counted(clamped, 'texel')} ${found} ${format.name} and saturated; use a wider format to avoid that`;
  return [{ code: 'clamped', message }];
}

export function countWarnings(counts: Counts, format: Format, nonFinite: NonFinite): Warning[] {
  return [...nonFiniteWarnings(counts, format, nonFinite), ...clampedWarnings(counts, format)];
}
