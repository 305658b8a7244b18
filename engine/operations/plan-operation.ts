import { traitsOf, type Job } from '../../core/job.ts';
import type { InputJob } from '../../core/operations/shared-options.ts';
import { arranged, storesBottomUp } from '../planning/arrangement.ts';
import type { Operands, Plan, Planner } from '../planning/plan.ts';
import { withColorHeeded, withProfile } from './color/embedded-profile.ts';
import { PLANNERS } from './planners.generated.ts';

function planStep(job: Job, operands: Operands): Plan {
  const planner = PLANNERS[job.op] as Planner;
  const { iccConversion } = traitsOf(job);
  if (job.icc !== 'convert' || iccConversion === 'planner') return planner(job, operands, planStep);
  const sources = operands.sources.map((source) => withProfile(source, job));
  return planner(
    iccConversion === 'data' ? job : { role: 'color', ...job },
    { ...operands, sources },
    planStep,
  );
}

/** Turns and flips the sources, converts their colour where the job asks, and hands them to the operation's planner. */
export function planOperation(job: Job, operands: Operands): Plan {
  const { orient, flipY, icc }: InputJob = job;
  const [first] = operands.sources;
  // Images that are read side by side take the row order of the first.
  const reading = { orient, flipY: storesBottomUp(first, job) };
  const color = { from: operands.files.from, ...job };
  const sources = operands.sources.map((source) => withColorHeeded(arranged(source, reading), color));
  const images = Object.fromEntries(
    Object.entries(operands.images).map(([part, source]) => [part, source && arranged(source, reading)]),
  );
  const plan = planStep(job, { ...operands, sources, images });
  const warnings = [...sources.flatMap((source) => source.warnings), ...plan.warnings];
  return { ...plan, options: { ...plan.options, orient, flipY, icc }, warnings };
}
