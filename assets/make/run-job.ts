// One job of a build: its keys, its run here or on the server, and its files.

import { warningInputs } from '../../core/cached-reports.ts';
import { TexkilnError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { namesInputs } from '../../core/job-traits.ts';
import type { Result, RunOptions } from '../../engine/index.ts';
import type { PlanRecord } from '../cache/build-index.ts';
import type { StoredResult } from '../cache/results.ts';
import { digestOf, digestOfChunks } from '../digest.ts';
import type { ProjectFile } from '../project-files.ts';
import { judge, madeFrom, settle, type Context, type Made } from './reuse-target.ts';
import { besideOutput, type Target } from '../targets/target.ts';

/** A model's image has no name. */
type JobFile = Omit<ProjectFile, 'name'> & { name?: string };

export interface JobFiles {
  inputs: JobFile[];
  parts: Record<string, JobFile>;
}

export interface PlannedJob {
  record: Omit<PlanRecord, 'request'>;
  /** With its working memory, where it runs here. */
  memoryBytes: number;
  kernelSeconds: number;
}

/** Adds what `--verify` asks for. */
export function asAsked({ verify }: Context, job: Job): Job {
  return verify ? { ...job, verify: job.verify || true } : job;
}

export async function planJob(context: Context, job: Job, { inputs, parts }: JobFiles): Promise<PlannedJob> {
  const { engine } = await context.engine.open();
  const plan = await engine.plan(job, inputs, { parts });
  const { recipe, options, gpuBytes, warnings, kernelSeconds } = plan;
  const digests = inputs.map(({ digest }) => digest);
  const partDigests = Object.entries(parts).map(([name, { digest }]) => `${name} ${digest}`);
  const names = namesInputs(job) ? inputs.map(({ name }) => name) : [];
  const key = digestOf(JSON.stringify([recipe, options, digests, partDigests.toSorted(), ...names]));
  const result = digestOf(JSON.stringify([key, ...warningInputs(job, inputs[0]?.name)]));
  const memoryBytes = plan.memoryBytes + (context.server ? 0 : plan.workingBytes);
  return { record: { key, result, gpuBytes, warnings }, memoryBytes, kernelSeconds };
}

export async function runJob(
  context: Context,
  job: Job,
  { inputs, parts }: JobFiles,
  local: Pick<RunOptions, 'pendingSeconds' | 'decodings'>,
): Promise<Result> {
  const { server } = context;
  const { engine } = await context.engine.open();
  if (!server) return engine.run(job, inputs, { ...local, parts });
  await (context.serverReached ??= server.capabilities());
  const plan = await engine.plan(job, inputs, { parts });
  const result = await server.run(job, inputs, { parts });
  // Another release's result must not be kept under this one's key.
  if ((await result.key()) === (await plan.key())) return result;
  throw new TexkilnError(
    'conflict',
    `the server's recipe or options are not this texkiln's (${result.report.recipe} there, ${plan.recipe} here); run the same release on both, or build without --server`,
  );
}

export interface Delivery extends Pick<StoredResult, 'report' | 'byteLength'> {
  chunks: Iterable<Uint8Array>;
  sideFiles?: { name: string; chunks: Uint8Array[] }[];
}

/** Writes a target's files and keeps them in the cache. A check only judges them. */
export async function deliver(
  context: Context,
  target: Target,
  plan: PlanRecord,
  delivery: Delivery,
): Promise<Made> {
  async function write(path: string, chunks: Iterable<Uint8Array>): Promise<string> {
    if (context.check) return digestOfChunks(chunks);
    return context.files.write(path, chunks, async (digest, temporary) => {
      await context.store.keepFile(temporary, digest);
      return true;
    });
  }
  const { report, byteLength } = delivery;
  let sideFiles: StoredResult['sideFiles'];
  for (const { name, chunks } of delivery.sideFiles ?? [])
    (sideFiles ??= {})[name] = await write(besideOutput(target, name), chunks);
  const stored = { digest: await write(target.output, delivery.chunks), byteLength, report, sideFiles };
  if (context.check) return judge(context, target, plan, stored);
  await context.store.write('results', plan.result, stored);
  await settle(context, target, plan, stored);
  return madeFrom('built', plan, stored);
}
