// What `verify` is asked beyond the job: how strictly to judge, and for a difference image.

import { pngOfRgb } from '../../codecs/png/rgb.ts';
import { refuse } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { Criteria } from '../../core/operations/verify.ts';
import type { Verification } from '../../core/report.ts';
import type { Reduction } from '../../core/steps/resample.ts';
import { pictureOf, type Judgement } from '../../oracle/verdict.ts';
import type { Plan } from '../planning/plan.ts';
import { termsOf, type JobTerms } from '../run/verification/steps.ts';

function foldOf({ options, header }: Plan): Reduction | undefined {
  return header && (['min', 'max', 'minmax'] as const).find((fold) => fold === options.reduction);
}

export function wantsPicture({ difference, differenceLevel }: Criteria): boolean {
  return difference ?? differenceLevel !== undefined;
}

/** It refuses criteria that do not suit the plan. */
export function termsFor(job: Job, plan: Plan, criteria: Criteria): JobTerms & { bounds?: Reduction } {
  const { match, tolerance, differenceLevel = 0 } = criteria;
  if (match === 'conservative' && !foldOf(plan))
    refuse(
      'match=conservative is for a pyramid of minima or maxima; use op=hiz, or reduction=min, max or minmax',
    );
  if (differenceLevel >= plan.levels.length)
    refuse(`differenceLevel ${differenceLevel} is past the last level; use 0 to ${plan.levels.length - 1}`);
  const bounds = match === 'conservative' ? foldOf(plan) : undefined;
  return { ...termsOf(job), tolerance, bounds, picture: wantsPicture(criteria) };
}

/** The picture of the first level and layer that fail, or else of the first that are not equal. */
export async function differenceOf(
  judgements: Judgement[],
  criteria: Criteria,
): Promise<Pick<Verification, 'difference'>> {
  if (!wantsPicture(criteria)) return {};
  const first =
    judgements.find(({ verdict }) => verdict.mismatches > 0) ??
    judgements.find(({ drawings }) => drawings.length > 0);
  const level = criteria.differenceLevel ?? first?.verdict.level ?? 0;
  const { verdict, drawings, shown } = judgements[level];
  const layer = (verdict.firstMismatches.at(0) ?? drawings.at(0))?.layer ?? 0;
  const png = await pngOfRgb(pictureOf(judgements[level], layer), shown);
  return { difference: { level, layer, png } };
}
