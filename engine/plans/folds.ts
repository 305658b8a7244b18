// What keeps a chain of minima or maxima conservative.

import { TexkilnError, type Warning } from '../../core/errors.ts';
import type { Format } from '../../core/formats.ts';
import type { Reduction, Rounding, Tally } from '../../core/steps.ts';
import { nonFiniteCounts, tallyWarnings, type NonFinite } from './conversion.ts';

export type Fold = Exclude<Reduction, 'average'>;

export function checkFold(reduction: Fold, format: Format, oddSizes: string | undefined): void {
  if (oddSizes === 'spd') {
    throw new TexkilnError(
      'bad-option',
      `reduction=${reduction} would not be conservative under oddSizes=spd, which drops the last row and column of an odd size; leave out oddSizes`,
    );
  }
  if (reduction === 'minmax' && format.channels === 1) {
    throw new TexkilnError(
      'bad-option',
      `reduction=minmax needs two channels, and ${format.name} has one; use an rg format`,
    );
  }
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

export function outwardWarnings(tally: Tally, format: Format, nonFinite: NonFinite): Warning[] {
  const warnings = tallyWarnings(
    nonFinite === 'error' ? tally : { ...tally, nan: 0, infinite: 0 },
    format,
    nonFinite,
  );
  if (tally.nan === 0) return warnings;
  const message = `${nonFiniteCounts(tally)}; NaN became the value that hides nothing: the lowest in a minimum, the highest in a maximum`;
  return [{ code: 'non-finite', message }, ...warnings];
}
