// How long a job takes: first from its plan alone, and then on the machine that would run it.

import { availableParallelism } from 'node:os';
import { zstdSeconds } from '../../codecs/zstd.ts';
import { containerOf } from '../../core/containers.ts';
import { TexkilnError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { stepsFor, type Step } from '../../core/steps/step.ts';
import { secondsOf, shaderSeconds } from '../kernels/cost.ts';
import { backendWork, stagesOf, type Plan } from '../planning/plan.ts';
import type { AdapterReport, Engine, JobPlan, Seconds } from '../types.ts';
import { levelBytes } from './verification/stored-images.ts';
import type { Estimate } from './within-budget.ts';

/** How many times as long as the shaders' costs say. SwiftShader was measured at 20 to 45, and at 5 for plain halving. */
const SLOWDOWN = { software: 32, oracle: 8 };
/** The same at best, on a fast processor. Encoders take a seventh of their planned time for flat texels. */
const LEAST_SLOWDOWN = { swiftShader: 2, other: 1 / 16 };

export const DEFLATE_SECONDS_A_BYTE = 60e-9;
/** What a step takes however small its image is. */
const STEP_SECONDS = 50e-6;
const FIGURE_SECONDS = 0.3e-6;

function writingSeconds(plan: Plan): number {
  const { header, options } = plan;
  if (!header) return FIGURE_SECONDS * (plan.figureCount ?? 0);
  const bytes = levelBytes(plan).reduce((sum, level) => sum + level);
  if (typeof options.zstd === 'number') return zstdSeconds(bytes, options.zstd);
  return containerOf(options).deflates ? bytes * DEFLATE_SECONDS_A_BYTE : 0;
}

export function secondsByPlace(
  job: Job,
  plan: Plan,
  planned: Pick<JobPlan, 'cpuSeconds' | 'kernelSeconds'>,
): Seconds {
  const { backend = 'auto' } = job;
  const kernels = backend === 'auto' || backend === 'gpu' ? planned.kernelSeconds : 0;
  const texels = (): number =>
    stagesOf(plan).reduce((sum, { runs, levels }) => sum + runs * shaderSeconds(levels), 0);
  const adapter = backend === 'gpu' ? texels() : 0;
  const adapterBlocks = backend === 'gpu' ? secondsOf(backendWork(plan), shaderSeconds) - adapter : 0;
  const oracle = job.verify || backend === 'reference' ? SLOWDOWN.oracle * texels() : 0;
  const steps = secondsOf(plan, (outputs: Step[]) => STEP_SECONDS * stepsFor(outputs).length);
  return {
    threads: planned.cpuSeconds - kernels,
    anywhere: backend === 'auto' ? kernels : 0,
    adapter,
    adapterBlocks,
    uncertain: oracle + steps + writingSeconds(plan),
  };
}

/** Opens the GPU only where the answer depends on it. */
async function adapterOf(engine: Engine): Promise<AdapterReport | undefined> {
  const { gpu } = (await engine.capabilities()).backends;
  return gpu.available ? gpu.adapter : undefined;
}

/** The seconds of one core that a job is likely to take here. Work on a hardware GPU counts as `cpu` would take it. */
export async function likelySeconds(engine: Engine, { seconds, cpuSeconds }: Estimate): Promise<number> {
  if (!seconds) return cpuSeconds;
  const { threads, anywhere, uncertain } = seconds;
  const adapter = seconds.adapter + seconds.adapterBlocks;
  const slow = adapter > 0 && (await adapterOf(engine))?.software !== false;
  return threads + anywhere + uncertain + adapter * (slow ? SLOWDOWN.software : 1);
}

/** Refuses a job that would miss the deadline even at best, with every core to itself. */
export async function checkDeadline(engine: Engine, { seconds }: Estimate, deadline: number): Promise<void> {
  if (!seconds) return;
  const { threads, adapter } = seconds;
  const anywhere = seconds.anywhere + seconds.adapterBlocks;
  const cores = availableParallelism();
  const atBest = (elsewhere: number, slowdown: number): number =>
    ((threads + elsewhere) * LEAST_SLOWDOWN.other + adapter * slowdown) / cores;
  if (atBest(anywhere, LEAST_SLOWDOWN.swiftShader) <= deadline) return;

  const found = await adapterOf(engine);
  const hardware = found?.software === false;
  const least = hardware
    ? atBest(0, 0)
    : atBest(anywhere, LEAST_SLOWDOWN[found?.architecture === 'swiftshader' ? 'swiftShader' : 'other']);
  if (least <= deadline) return;
  const gpuHelps = !hardware && anywhere + adapter > threads;
  throw new TexkilnError(
    'over-limit',
    `the job would take at least ${Number(least.toPrecision(2))} s here, over the deadline of ${deadline} s; ` +
      `send a smaller image or cheaper options, ${gpuHelps ? 'use a server with a GPU, ' : ''}or raise TEXKILN_RUN_SECONDS`,
  );
}
