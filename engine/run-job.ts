// A job's way through the engine: plan from headers, decode, compute, verify, encode.

import { TexkilnError, type Warning } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { checkTextureLimits, type Limits } from '../core/limits.ts';
import type { Report, VerifyReport } from '../core/report.ts';
import { addTallies, emptyTally, stepsFor, type Outcome, type Step, type Tally } from '../core/steps.ts';
import type { Image } from '../core/texture.ts';
import type { Backend } from './backend.ts';
import type { Backends } from './backends.ts';
import { encode } from './encode.ts';
import { decodeFile, inspectFiles } from './inputs.ts';
import { inLanes } from './lanes.ts';
import { judgeOnThread } from './oracle-threads.ts';
import type { Plan } from './plans/plan.ts';
import { planJob } from './plans/planners.ts';
import { createResult } from './result.ts';
import type { ThreadPool } from './threads/thread-pool.ts';
import type { Input, Result } from './types.ts';
import { mismatchError, verifyReport } from './verification.ts';

/** Layers in progress at once, so that one's transfers overlap another's kernels. */
const LAYER_LANES = 4;

const REFERENCE_WARNING: Warning = {
  code: 'reference-backend',
  message: 'the oracle made this result: it is slow, and at near-ties it may be one code from gpu and cpu',
};

export interface Resources {
  limits: Limits;
  threads: ThreadPool;
  backends: Pick<Backends, 'choose'>;
}

function failIfStrict(job: Job, warnings: Warning[]): void {
  if (!job.strict || warnings.length === 0) return;
  const list = warnings.map(({ code, message }) => `${code}: ${message}`).join('. ');
  throw new TexkilnError('strict-warning', `strict is set, and the job has warnings. ${list}`, {
    data: { warnings },
  });
}

/** `decoded[operand][level][layer]` */
async function computeLayer(
  job: Job,
  plan: Plan,
  backend: Backend,
  decoded: Image[][][],
  layer: number,
  signal?: AbortSignal,
): Promise<Outcome> {
  const steps = stepsFor(plan.levels);
  const sources = new Map<Step, Image>();
  for (const step of steps) {
    if (step.kind === 'source')
      sources.set(step, { ...decoded[step.operand][step.level][layer], format: step.format });
  }
  // The oracle judges each step from its own inputs, so it needs the images between the levels too.
  return backend.execute(job.verify ? steps : plan.levels, sources, { signal, poison: job.verify });
}

function sumTallies(outcomes: Outcome[]): Map<Step, Tally> {
  const sums = new Map<Step, Tally>();
  for (const [step, tally] of outcomes.flatMap(({ tallies }) => [...tallies])) {
    sums.set(step, addTallies(sums.get(step) ?? emptyTally(), tally));
  }
  return sums;
}

async function verifyOutcomes(
  plan: Plan,
  backend: Backend,
  outcomes: Outcome[],
  threads: ThreadPool,
  signal?: AbortSignal,
): Promise<VerifyReport> {
  if (backend.name === 'reference') return { status: 'not-independent', levels: [] };
  const verdicts = await inLanes(outcomes, threads.size, ({ images }, layer) =>
    judgeOnThread(threads, { levels: plan.levels, images, layer }, signal),
  );
  return verifyReport(verdicts);
}

export async function runJob(
  { limits, threads, backends }: Resources,
  job: Job,
  inputs: readonly Input[],
  signal?: AbortSignal,
): Promise<Result> {
  const timings: Record<string, number> = {};
  const stage = async <Value>(name: string, work: () => Promise<Value>): Promise<Value> => {
    signal?.throwIfAborted();
    const start = performance.now();
    const value = await work();
    timings[name] = Math.round((performance.now() - start) * 100) / 100;
    signal?.throwIfAborted();
    return value;
  };

  const [files, plan, backend] = await stage('plan', async () => {
    const files = await inspectFiles(inputs, { limits });
    const plan = planJob(
      job,
      files.map(({ info, name }) => ({ ...info, name })),
    );
    checkTextureLimits(limits, plan.header);
    failIfStrict(job, plan.warnings);
    return [
      files,
      plan,
      await backends.choose(job.backend ?? 'auto', files[0].info.width * files[0].info.height),
    ] as const;
  });
  const decoded = await stage('decode', () =>
    inLanes(files, threads.size, (file) => decodeFile(file, { limits }, threads, signal)),
  );
  const layers = Array.from({ length: plan.header.layers }, (_, layer) => layer);
  const outcomes = await stage('compute', () =>
    inLanes(layers, LAYER_LANES, (layer) => computeLayer(job, plan, backend, decoded, layer, signal)),
  );

  const findings = plan.conclude(decoded[0][0][0], sumTallies(outcomes));
  const fellBack = backend.name === 'reference' && job.backend !== 'reference';
  const warnings = [...plan.warnings, ...findings.warnings];
  failIfStrict(job, fellBack ? [...warnings, REFERENCE_WARNING] : warnings);
  if (backend.name === 'reference') warnings.push(REFERENCE_WARNING);

  const verify = job.verify
    ? await stage('verify', () => verifyOutcomes(plan, backend, outcomes, threads, signal))
    : undefined;
  if (verify?.status === 'fail') throw mismatchError(verify, backend.name);

  const images = plan.levels.map((level) => outcomes.map((outcome) => outcome.images.get(level)!));
  const file = await stage('encode', () => encode({ ...plan.header, images }, plan, threads, signal));
  const { recipe, options } = plan;
  const report: Report = {
    op: job.op,
    recipe,
    options,
    backend: backend.name,
    warnings,
    timings,
    levels: file.levels,
    figures: findings.figures,
  };
  return createResult(
    file,
    verify ? { ...report, verify } : report,
    files.map(({ bytes }) => bytes),
  );
}
