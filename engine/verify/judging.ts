// From the evidence of each run to a report.

import { loadSharp } from '../../codecs/pictures/sharp-loader.ts';
import { refuse } from '../../core/errors.ts';
import type { Criteria } from '../../core/operations/verify.ts';
import type { Difference, Verification } from '../../core/report.ts';
import type { Reduction } from '../../core/steps/resample.ts';
import type { Evidence } from '../../oracle/judge.ts';
import type { Judgement } from '../../oracle/verdict.ts';
import type { Plan } from '../planning/plan.ts';
import { judgeRuns, verifyReport } from '../run/verification.ts';
import { inVolumeTerms } from '../run/volume-verdicts.ts';
import type { Threads } from '../backends/tasks.ts';

export type Exhibit = Pick<Evidence, 'images' | 'candidate' | 'ownSource' | 'stopEarly'>;
export type Ruling = Pick<Verification, 'status' | 'levels' | 'difference'>;

function foldOf({ options, header }: Plan): Reduction | undefined {
  return header && (['min', 'max', 'minmax'] as const).find((fold) => fold === options.reduction);
}

export function checkCriteria(plan: Plan, { match, differenceLevel = 0 }: Criteria): void {
  if (match === 'conservative' && !foldOf(plan))
    refuse(
      'match=conservative is for a pyramid of minima or maxima; use op=hiz, or reduction=min, max or minmax',
    );
  if (differenceLevel >= plan.levels.length)
    refuse(`differenceLevel ${differenceLevel} is past the last level; use 0 to ${plan.levels.length - 1}`);
}

/** The picture of the first layer that fails at that level. */
async function differenceOf(layers: Judgement[][], chosen: number | undefined): Promise<Difference> {
  const badLayer = (level: number): number => layers.findIndex((verdicts) => verdicts[level].mismatches > 0);
  const level = chosen ?? layers[0].find((verdict) => badLayer(verdict.level) >= 0)?.level ?? 0;
  const layer = Math.max(badLayer(level), 0);
  const { width, height, picture } = layers[layer][level];
  const sharp = await loadSharp();
  const raw = { width, height, channels: 3 } as const;
  return { level, layer, png: await sharp(picture, { raw, limitInputPixels: false }).png().toBuffer() };
}

export async function rule(
  plan: Plan,
  exhibits: Exhibit[],
  { tolerance, match, difference, differenceLevel }: Criteria,
  threads: Threads,
  signal?: AbortSignal,
): Promise<Ruling> {
  const picture = difference ?? differenceLevel !== undefined;
  const bounds = match === 'conservative' ? foldOf(plan) : undefined;
  const layers = await judgeRuns(
    plan,
    exhibits.map((exhibit) => ({ ...exhibit, tolerance, bounds, picture })),
    threads,
    signal,
  );
  const drawn = picture ? { difference: await differenceOf(layers, differenceLevel) } : {};
  for (const verdict of layers.flat()) delete verdict.picture;
  return { ...inVolumeTerms(plan, verifyReport(layers)), ...drawn };
}
