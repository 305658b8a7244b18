import type { Job, JobOf, OperationName } from '../../core/job.ts';
import type { InputJob } from '../../core/operations/shared-options.ts';
import { arranged, storesBottomUp } from '../planning/arrangement.ts';
import { planAtlas } from './envmap/atlas.ts';
import { planColor } from './color/color.ts';
import { planConvolve } from './convolve/convolve.ts';
import { withColorHeeded, withProfile } from './color/embedded-profile.ts';
import { planEnvmap } from './envmap/envmap.ts';
import { planHiz } from './mips/hiz.ts';
import { planMips } from './mips/mips.ts';
import { planPack } from './mips/pack.ts';
import { planPipeline } from './pipeline.ts';
import { type Operands, type Plan } from '../planning/plan.ts';
import { planStats } from './stats/stats.ts';
import { planTiles } from './tiles.ts';
import { planUpdate } from './update/update.ts';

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

/** These take their input as data, even once it is converted to sRGB. */
const MEASURING = new Set<OperationName>(['hiz', 'stats', 'tiles']);

function planStep(job: Job, operands: Operands): Plan {
  const planner = PLANNERS[job.op] as Planner<Job>;
  // `color` reads the profile itself, and a pipeline hands `icc` to its first step.
  if (job.icc !== 'convert' || job.op === 'color' || job.op === 'pipeline') return planner(job, operands);
  // `mips` converts once it has moved its channels.
  const sources =
    job.op === 'mips' ? operands.sources : operands.sources.map((source) => withProfile(source, job));
  return planner(MEASURING.has(job.op) ? job : { role: 'color', ...job }, { ...operands, sources });
}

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
