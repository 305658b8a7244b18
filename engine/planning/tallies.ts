// What conversions counted on their way, as warnings.

import { TexkilnError, type Warning } from '../../core/errors.ts';
import type { Format } from '../../core/formats.ts';
import { addTallies, emptyTally, type Step, type Tally } from '../../core/steps.ts';

function texels(count: number): string {
  return `${count} texel${count === 1 ? '' : 's'}`;
}

export type NonFinite = 'clamp' | 'error' | 'keep';

export function tallyOf(tallies: Map<Step, Tally>, steps: Step[]): Tally {
  return [...new Set(steps)]
    .map((step) => tallies.get(step) ?? emptyTally())
    .reduce(addTallies, emptyTally());
}

export function nonFiniteCounts({ nan, infinite }: Tally): string {
  return `the input has ${texels(nan)} with NaN and ${texels(infinite)} with Inf`;
}

export function tallyWarnings(tally: Tally, format: Format, nonFinite: NonFinite): Warning[] {
  const warnings: Warning[] = [];
  const found = nonFiniteCounts(tally);
  if (tally.nan + tally.infinite > 0) {
    if (nonFinite === 'error')
      throw new TexkilnError('non-finite', `${found}; mend them, or use nonFinite=clamp`);
    if (nonFinite === 'clamp') {
      warnings.push({
        code: 'non-finite',
        message: `${found}; NaN became 0, and ±Inf ±65504 or the format's limit`,
      });
    } else if (format.encoding !== 'float' && format.encoding !== 'ufloat') {
      warnings.push({
        code: 'non-finite',
        message: `${found}, which ${format.name} cannot keep; NaN became 0, and Inf saturated`,
      });
    }
  }
  if (tally.clamped > 0) {
    const message = `${texels(tally.clamped)} lay outside the range of ${format.name} and saturated; use a wider format to avoid that`;
    warnings.push({ code: 'clamped', message });
  }
  return warnings;
}
