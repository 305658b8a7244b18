import type { Job, JobOf, OperationName } from '../../core/job.ts';
import type { InputJob } from '../../core/operations/shared-options.ts';
import { arranged } from './arrangement.ts';
import { planAtlas } from './atlas.ts';
import { planColor } from './color.ts';
import { planConvolve } from './convolve.ts';
import { withProfile } from './embedded-profile.ts';
import { planEnvmap } from './envmap.ts';
import { planHiz } from './hiz.ts';
import { planMips } from './mips.ts';
import { planPack } from './pack.ts';
import { planPipeline } from './pipeline.ts';
import type { Operands, Plan } from './plan.ts';
import { planStats } from './stats.ts';
import { planTiles } from './tiles.ts';
import { planUpdate } from './update.ts';

type Planner<Of> = (job: Of, operands: Operands) => Plan;

const PLANNERS: { [Name in OperationName]: Planner<JobOf<Name>> } = {
  pipeline: (job, operands) => planPipeline(job, operands, planStep),
  mips: planMips,
  hiz: planHiz,
  pack: planPack,
  stats: planStats,
  convolve: planConvolve,
  envmap: planEnvmap,
  atlas: planAtlas,
  color: planColor,
  tiles: planTiles,
  update: planUpdate,
};

function planStep(job: Job, operands: Operands): Plan {
  return (PLANNERS[job.op] as Planner<Job>)(job, operands);
}

export function planOperation(job: Job, operands: Operands): Plan {
  const { orient, flipY, icc }: InputJob = job;
  // `color` reads the profile itself, and `mips` first moves its channels.
  const convertsFirst = job.op !== 'color' && !('swizzle' in job || 'combine' in job);
  const sources = operands.sources.map((source) =>
    withProfile(arranged(source, job), convertsFirst ? job : {}),
  );
  const images = Object.fromEntries(
    Object.entries(operands.images).map(([part, source]) => [part, source && arranged(source, job)]),
  );
  const plan = planStep(icc === 'convert' ? { role: 'color', ...job } : job, {
    ...operands,
    sources,
    images,
  });
  const warnings = [...sources.flatMap((source) => source.warnings), ...plan.warnings];
  return { ...plan, options: { ...plan.options, orient, flipY, icc }, warnings };
}
