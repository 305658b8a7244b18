// What conversions counted on their way, as warnings.

import { counted } from '../../core/counted.ts';
import { TexkilnError, type Warning } from '../../core/errors.ts';
import type { Format } from '../../core/formats.ts';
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

export function countWarnings(counts: Counts, format: Format, nonFinite: NonFinite): Warning[] {
  const warnings: Warning[] = [];
  const found = nonFiniteCounts(counts);
  if (counts.nan + counts.infinite > 0) {
    if (nonFinite === 'error')
      throw new TexkilnError('non-finite', `${found}; mend them, or use nonFinite=clamp`);
    if (nonFinite === 'clamp') {
      warnings.push({
        code: 'non-finite',
        message: `${found}; NaN became 0, and ±Inf ±65504 or the format's limit`,
      });
    } else if (format.codec || (format.encoding !== 'float' && format.encoding !== 'ufloat')) {
      warnings.push({
        code: 'non-finite',
        message: `${found}, which ${format.name} cannot keep; NaN became 0, and Inf saturated`,
      });
    }
  }
  if (counts.clamped > 0) {
    const message = `${counted(counts.clamped, 'texel')} lay outside the range of ${format.name} and saturated; use a wider format to avoid that`;
    warnings.push({ code: 'clamped', message });
  }
  return warnings;
}
