// Takes targets to the engine or the server, where what the last build recorded does not settle them.

import { warningInputs, withoutWarnings } from '../core/cached-reports.ts';
import { TexkilnError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { namesInputs } from '../core/job-traits.ts';
import { checkLimit } from '../core/limits.ts';
import type { JobPlan, Result, RunOptions } from '../engine/index.ts';
import { runWithinBudget } from '../engine/internal.ts';
import type { PlanRecord } from './cache/build-index.ts';
import { digestOf } from './digest.ts';
import type { ProjectFile } from './project-files.ts';
import {
  judge,
  madeFrom,
  requestOf,
  settle,
  withoutRunning,
  type Context,
  type Group,
  type Made,
  type Server,
} from './reuse-target.ts';
import { readBy, type Target } from './targets/target.ts';

interface TargetFiles {
  inputs: ProjectFile[];
  parts: Record<string, ProjectFile>;
}

async function readFiles({ files }: Context, target: Target): Promise<TargetFiles> {
  const read: TargetFiles = { inputs: [], parts: {} };
  for (const path of target.inputs) read.inputs.push(await files.read(path));
  for (const [name, path] of Object.entries(target.parts)) read.parts[name] = await files.read(path);
  return read;
}

function recordOf(target: Target, files: TargetFiles, plan: JobPlan): PlanRecord {
  const { recipe, options, gpuBytes, warnings } = plan;
  const inputs = files.inputs.map(({ digest }) => digest);
  const parts = Object.entries(files.parts).map(([name, { digest }]) => `${name} ${digest}`);
  const names = namesInputs(target.job) ? target.inputs : [];
  const key = digestOf(JSON.stringify([recipe, options, inputs, parts.toSorted(), ...names]));
  const result = digestOf(JSON.stringify([key, ...warningInputs(target.job, target.inputs[0])]));
  const request = requestOf(target, [...inputs, ...Object.values(files.parts).map(({ digest }) => digest)]);
  return { request, key, result, gpuBytes, warnings };
}

async function deliver(context: Context, target: Target, plan: PlanRecord, result: Result): Promise<Made> {
  const report = withoutWarnings(result.report, plan.warnings);
  const { byteLength } = result;
  if (context.check)
    return judge(context, target, plan, { digest: digestOf(result.bytes()), byteLength, report });

  const digest = await context.files.write(target.output, result.chunks(), async (written, temporary) => {
    await context.store.keepFile(temporary, written);
    return true;
  });
  const stored = { digest, byteLength, report };
  await context.store.write('results', plan.result, stored);
  await settle(context, target, plan, stored);
  return madeFrom('built', plan, stored);
}

async function runOnServer(
  context: Context,
  server: Server,
  job: Job,
  { inputs, parts }: TargetFiles,
): Promise<Result> {
  await (context.serverReached ??= server.capabilities());
  const { engine } = await context.engine.open();
  const plan = await engine.plan(job, inputs, { parts });
  const result = await server.run(job, inputs, { parts });
  // Another release's result must not be kept under this one's key.
  if ((await result.key()) === (await plan.key())) return result;
  throw new TexkilnError(
    'conflict',
    `the server's recipe or options are not this texkiln's (${result.report.recipe} there, ${plan.recipe} here); run the same release on both, or build without --server`,
  );
}

/** A job with less work than this for each byte of its files is bound by decoding them, so no GPU would speed it up. */
const DECODING_SECONDS_A_BYTE = 1e-8;

type Planned = Pick<JobPlan, 'memoryBytes' | 'cpuSeconds' | 'kernelSeconds'> & { record: PlanRecord };

/**
 * Reads and decodes a group's files once, and runs its targets one after another. Without `pendingSeconds`, the work of
 * the whole build, targets that a GPU might speed up are only planned, and their kernels' seconds are returned. They are
 * read again to be run, which takes far less than their kernels do.
 */
export async function runTargets(context: Context, group: Group, pendingSeconds?: number): Promise<number> {
  const { engine, limits, memory } = await context.engine.open();
  const { server } = context;
  const [first] = group.targets;
  const byteLength = readBy(first).reduce((sum, path) => sum + context.files.size(path), 0);
  checkLimit(limits, 'maxUploadBytes', 'input byte count', byteLength);
  const jobOf = ({ job }: Target): Job => (context.verify ? { ...job, verify: job.verify || true } : job);

  async function plan(files: TargetFiles, target: Target): Promise<Planned> {
    const planned = await engine.plan(jobOf(target), files.inputs, { parts: files.parts });
    const record = recordOf(target, files, planned);
    context.index.set('plans', target.output, record);
    const { memoryBytes, workingBytes, cpuSeconds, kernelSeconds } = planned;
    return { record, memoryBytes: memoryBytes + (server ? 0 : workingBytes), cpuSeconds, kernelSeconds };
  }

  return runWithinBudget({
    files: { byteLength, load: () => readFiles(context, first) },
    reserve: (bytes) => memory.acquire(bytes),
    async plan(files) {
      const plans = new Map<Target, Planned>();
      await group.attempt(async (target) => void plans.set(target, await plan(files, target)));
      const all = [...plans.values()];
      const memoryBytes = all.reduce((most, each) => Math.max(most, each.memoryBytes), 0);
      return { plans, memoryBytes, cpuSeconds: all.reduce((sum, each) => sum + each.cpuSeconds, 0) };
    },
    async withoutRunning({ plans }) {
      await group.attempt((target) => withoutRunning(context, target, plans.get(target)!.record));
      if (group.targets.size === 0) return 0;
      if (pendingSeconds !== undefined || server) return undefined;
      const costly = [...group.targets]
        .filter(({ job }) => (job.backend ?? 'auto') === 'auto')
        .map((target) => plans.get(target)!.kernelSeconds)
        .filter((seconds) => seconds > byteLength * DECODING_SECONDS_A_BYTE);
      return costly.length > 0 ? costly.reduce((sum, seconds) => sum + seconds) : undefined;
    },
    async run(files, { plans }) {
      const decodings: RunOptions['decodings'] = group.targets.size > 1 ? new Map() : undefined;
      await group.attempt(async (target) => {
        const { record } = plans.get(target)!;
        // An earlier variant may have had the same result.
        const reused = decodings && (await withoutRunning(context, target, record));
        if (reused) return reused;
        const result = await (server
          ? runOnServer(context, server, jobOf(target), files)
          : engine.run(jobOf(target), files.inputs, { parts: files.parts, pendingSeconds, decodings }));
        return deliver(context, target, record, result).finally(() => result.release());
      });
      return 0;
    },
  });
}
