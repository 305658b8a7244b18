// Takes a target to the engine, where what the last build recorded does not settle it.

import { namesInputs } from '../core/job-traits.ts';
import { checkLimit } from '../core/limits.ts';
import { roleInName } from '../core/role-in-name.ts';
import type { JobPlan, Result } from '../engine/index.ts';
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
  type Made,
} from './reuse-target.ts';
import { readBy, type Target } from './targets.ts';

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

function recordOf(target: Target, files: TargetFiles, { recipe, options, warnings }: JobPlan): PlanRecord {
  const inputs = files.inputs.map(({ digest }) => digest);
  const parts = Object.entries(files.parts).map(([name, { digest }]) => `${name} ${digest}`);
  const names = namesInputs(target.entry.job) ? target.inputs : [];
  const key = digestOf(JSON.stringify([recipe, options, inputs, parts.toSorted(), ...names]));
  // These leave the texels as they are, but decide warnings that only a run can give.
  const { role, format, backend = 'auto' } = target.entry.job as Record<string, unknown>;
  const result = digestOf(JSON.stringify([key, roleInName(target.inputs[0]), role, format, backend]));
  const request = requestOf(target, [...inputs, ...Object.values(files.parts).map(({ digest }) => digest)]);
  return { request, key, result, warnings };
}

async function deliver(context: Context, target: Target, plan: PlanRecord, result: Result): Promise<Made> {
  const planned = new Set(plan.warnings.map(({ message }) => message));
  const report = {
    ...result.report,
    warnings: result.report.warnings.filter(({ message }) => !planned.has(message)),
  };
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

/** A target that must run, and waits until the build knows all its work. */
export interface Pending {
  kernelSeconds: number;
}

/** A job with less work than this for each byte of its files is bound by decoding them, so no GPU would speed it up. */
const DECODING_SECONDS_A_BYTE = 1e-8;

/**
 * Without `pendingSeconds`, the work of the whole build, a target that a GPU might speed up is only planned. It is read
 * again to be run, which takes far less than its kernels do.
 */
export async function runTarget(
  context: Context,
  target: Target,
  pendingSeconds?: number,
): Promise<Made | Pending> {
  const { engine, limits, memory } = await context.engine.open();
  const byteLength = readBy(target).reduce((sum, path) => sum + context.files.size(path), 0);
  checkLimit(limits, 'maxUploadBytes', 'input byte count', byteLength);
  const job = context.verify
    ? { ...target.entry.job, verify: target.entry.job.verify || true }
    : target.entry.job;
  return runWithinBudget({
    files: { byteLength, load: () => readFiles(context, target) },
    reserve: (bytes) => memory.acquire(bytes),
    async plan(files) {
      const plan = await engine.plan(job, files.inputs, { parts: files.parts });
      const record = recordOf(target, files, plan);
      context.index.set('plans', target.output, record);
      return { ...plan, record };
    },
    async withoutRunning({ record, kernelSeconds }): Promise<Made | Pending | undefined> {
      const waits =
        pendingSeconds === undefined &&
        (job.backend ?? 'auto') === 'auto' &&
        kernelSeconds > byteLength * DECODING_SECONDS_A_BYTE;
      return (await withoutRunning(context, target, record)) ?? (waits ? { kernelSeconds } : undefined);
    },
    async run({ inputs, parts }, { record }) {
      const result = await engine.run(job, inputs, { parts, pendingSeconds });
      return deliver(context, target, record, result).finally(() => result.release());
    },
  });
}
