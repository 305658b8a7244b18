// What keeps a chain of minima or maxima conservative.

import { refuse, type Warning } from '../../../core/errors.ts';
import type { Format } from '../../../core/formats.ts';
import type { Rounding } from '../../../core/steps/convert.ts';
import type { Counts } from '../../../core/steps/counts.ts';
import type { Reduction } from '../../../core/steps/resample.ts';
import { countWarnings, nonFiniteCounts, type NonFinite } from '../../planning/counts.ts';
import type { Destination } from '../../planning/targets/remedies.ts';
import { AREA_MEAN, type ResampleRule } from './chain.ts';

export type Fold = Exclude<Reduction, 'average'>;

/** The reduction that a job gives, or that its depth convention implies. */
export function givenReduction<Given extends Reduction>(job: {
  reduction?: Given;
  depth?: 'standard' | 'reversed';
}): Given | 'min' | 'max' | undefined {
  const { reduction, depth } = job;
  const implied = depth && (depth === 'standard' ? 'max' : 'min');
  if (reduction && implied && reduction !== implied)
    refuse(`depth=${depth} means reduction=${implied}, not ${reduction}; give only one of them`);
  return reduction ?? implied;
}

/** How a Hi-Z makes a level from the one before. It keeps Inf. */
export function hizRule(reduction: Fold): ResampleRule {
  return { ...AREA_MEAN, reduction, finite: false };
}

export function checkFold(reduction: Fold, format: Format, oddSizes: string | undefined): void {
  if (oddSizes === 'spd')
    refuse(
      `reduction=${reduction} would not be conservative under oddSizes=spd, which drops the last row and column of an odd size; leave out oddSizes`,
    );
  if (reduction === 'minmax' && format.channels === 1)
    refuse(`reduction=minmax needs two channels, and ${format.name} has one; use an rg format`);
}

/** sRGB is encoded to the nearest code, and a shared exponent can flush a small channel beside a large one. */
export function roundsOutward({ encoding }: Format): boolean {
  return encoding !== 'srgb' && encoding !== 'shared-exponent';
}

export function outward(reduction: Fold): Rounding[] {
  return [0, 1, 2, 3].map((channel) =>
    reduction === 'min' || (reduction === 'minmax' && channel % 2 === 0) ? 'down' : 'up',
  );
}

export function outwardWarnings(
  counts: Counts,
  format: Format,
  nonFinite: NonFinite,
  job: Destination,
): Warning[] {
  const warnings = countWarnings(
    nonFinite === 'error' ? counts : { ...counts, nan: 0, infinite: 0 },
    format,
    nonFinite,
    job,
  );
  if (counts.nan === 0) return warnings;
  const message = `${nonFiniteCounts(counts)}; NaN became the value that hides nothing: the lowest in a minimum, the highest in a maximum`;
  return [{ code: 'non-finite', message }, ...warnings];
}
