import type { Job } from '../../core/job.ts';
import type { InputJob } from '../../core/operations/shared-options.ts';
import { withRevisions } from '../../core/revisions.ts';
import { planBlocks } from '../planning/blocks/copies.ts';
import { checkZstd, withFullFormat } from '../planning/blocks/compression.ts';
import type { PlanWith } from '../planning/texture-job.ts';
import { idleOptions } from '../planning/idle-options.ts';
import { planOnlyLayer } from '../planning/only-layer.ts';
import type { Operands, Plan } from '../planning/plan.ts';
import { planPreset } from '../planning/targets/preset.ts';
import { withSlices } from '../planning/slices.ts';
import { planOperation } from './plan-operation.ts';
import { planTarget } from '../planning/targets/target.ts';

/** The options that say how the input files are read. They belong to the recipe of every operation. */
function readingOptions(job: InputJob): InputJob {
  const { rawFormat, rawWidth, rawHeight, rawDepth, rawLayers, rawRowPitch, channels, cube, array, volume } =
    job;
  return { rawFormat, rawWidth, rawHeight, rawDepth, rawLayers, rawRowPitch, channels, cube, array, volume };
}

/** An operation's own plan, with what all operations share. */
export function planJob(job: Job, operands: Operands): Plan {
  const planPlain: PlanWith = (plain) =>
    withSlices(planOnlyLayer(plain, operands, (taken) => planOperation(plain as Job, taken)));
  const planCompressed: PlanWith = (asked) => planBlocks(asked, operands.sources, planPlain);
  const whole = withFullFormat(job, planPlain);
  const planTargeted: PlanWith = (filled) => planTarget(filled, operands.sources, planCompressed);
  const plan = planPreset(whole, operands.sources, planPlain, planTargeted);
  checkZstd(plan);
  const options = Object.entries({ ...plan.options, ...readingOptions(job) }).filter(
    ([, value]) => value !== undefined,
  );
  const warnings = [...plan.warnings, ...idleOptions(whole, operands.sources[0], plan)];
  const distinct = new Map(warnings.map((warning) => [warning.message, warning]));
  const revised = [plan, ...operands.sources, ...Object.values(operands.images)];
  const recipe = withRevisions(
    plan.recipe,
    revised.flatMap((part) => part?.revisions ?? []),
  );
  return { ...plan, recipe, options: Object.fromEntries(options), warnings: [...distinct.values()] };
}
