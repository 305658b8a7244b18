import { traitsOf, type Job } from '../../core/job.ts';
import type { InputJob } from '../../core/operations/shared-options.ts';
import { arranged, storesBottomUp } from '../planning/arrangement.ts';
import { withAlphaCheck } from '../planning/alpha/dropped-alpha.ts';
import { planMultipliedCodes } from '../planning/alpha/multiplied-codes.ts';
import type { Operands, Plan, Planner } from '../planning/plan.ts';
import { checkTakesVolumes } from '../planning/slices.ts';
import { withColorHeeded, withProfile } from './color/embedded-profile.ts';
import { PLANNERS } from './planners.generated.ts';

function runPlanner(job: Job, operands: Operands): Plan {
  const planner = PLANNERS[job.op] as Planner;
  const { convertsProfile, measures } = traitsOf(job);
  if (job.icc !== 'convert' || convertsProfile) return planner(job, operands, planStep);
  const sources = operands.sources.map((source) => withProfile(source, job));
  return planner(measures ? job : { role: 'color', ...job }, { ...operands, sources }, planStep);
}

/** A job of its own, or a step of a pipeline. */
function planStep(job: Job, operands: Operands): Plan {
  checkTakesVolumes(job, operands.sources);
  const plan = runPlanner(job, operands);
  return job.op === 'pipeline' ? plan : withAlphaCheck(job, operands.sources[0], plan);
}

/** Turns and flips the sources, converts their colour where the job asks, and hands them to the operation's planner. */
export function planOperation(job: Job, operands: Operands): Plan {
  if (traitsOf(job).takesNoInput) return runPlanner(job, operands);
  const { orient, flipY, icc }: InputJob = job;
  const [first] = operands.sources;
  // Images that are read side by side take the row order of the first.
  const reading = { orient, flipY: storesBottomUp(first, job) };
  const color = { from: operands.files.from, ...job };
  const sources = operands.sources.map((source) => withColorHeeded(arranged(source, reading), color));
  const images = Object.fromEntries(
    Object.entries(operands.images).map(([part, source]) => [part, source && arranged(source, reading)]),
  );
  const plan = planMultipliedCodes(job, { ...operands, sources, images }, planStep);
  const warnings = [...sources.flatMap((source) => source.warnings), ...plan.warnings];
  return { ...plan, options: { ...plan.options, orient, flipY, icc }, warnings };
}
