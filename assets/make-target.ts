// Brings a target up to date, or says whether it is: from what the last build recorded, or else by running its job.

import { createReadStream, existsSync } from 'node:fs';
import { strictWarnings, type Warning } from '../core/errors.ts';
import { namesInputs } from '../core/job-traits.ts';
import { checkLimit, type Limits } from '../core/limits.ts';
import type { Report } from '../core/report.ts';
import { roleInName } from '../core/role-in-name.ts';
import type { Engine, JobPlan, Result } from '../engine/index.ts';
import { runWithinBudget, type Threads } from '../engine/internal.ts';
import type { Semaphore } from '../engine/runtime/index.ts';
import type { BuildIndex, PlanRecord } from './cache/build-index.ts';
import { readResult, type StoredResult } from './cache/results.ts';
import type { Store } from './cache/store.ts';
import { digestOf } from './digest.ts';
import { lockValue, type Lock } from './lock-file.ts';
import type { ProjectFile, ProjectFiles } from './project-files.ts';
import { readBy, writtenBy, type Target } from './targets.ts';

export interface BudgetedEngine {
  engine: Engine;
  /** The engine's own pool. */
  threads: Threads;
  limits: Limits;
  /** Bytes for all jobs in flight. */
  memory: Semaphore;
}

export interface Context extends BudgetedEngine {
  check: boolean;
  verify: boolean;
  files: ProjectFiles;
  store: Store;
  index: BuildIndex;
  /** As the build found it. */
  lock: Lock;
  /** The lines for the outputs that this build has settled. */
  made: Lock;
}

/** A check that the lock file or a missing output settles has no report. */
export interface Made extends Partial<Report> {
  status: 'built' | 'restored' | 'unchanged' | 'stale';
  key: string;
  byteLength?: number;
  warnings: Warning[];
}

function requestOf(target: Target, digests: (string | undefined)[]): string {
  return digestOf(JSON.stringify([target.entry.job, target.inputs, target.parts, digests]));
}

function madeFrom(
  status: Made['status'],
  { key, warnings }: PlanRecord,
  { byteLength, report }: StoredResult,
): Made {
  return { status, key, byteLength, ...report, warnings: [...warnings, ...report.warnings] };
}

function figuresFile({ report }: StoredResult): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(`${JSON.stringify(report.figures, null, 2)}\n`);
}

async function hasFigures({ files }: Context, { figures }: Target, result: StoredResult): Promise<boolean> {
  return figures === undefined || (await files.digest(figures)) === digestOf(figuresFile(result));
}

async function isCurrent(context: Context, target: Target, result: StoredResult): Promise<boolean> {
  return (await context.files.digest(target.output)) === result.digest && hasFigures(context, target, result);
}

/** Float results may differ in the last bit between machines, so the lock vouches for bytes that are not ours. */
async function isLocked({ files, lock }: Context, target: Target, { key }: PlanRecord): Promise<boolean> {
  for (const path of writtenBy(target)) {
    if (lock.get(path) !== lockValue(key, await files.digest(path))) return false;
  }
  return true;
}

async function judge(
  context: Context,
  target: Target,
  plan: PlanRecord,
  result: StoredResult,
): Promise<Made> {
  const current = (await isCurrent(context, target, result)) || (await isLocked(context, target, plan));
  return madeFrom(current ? 'unchanged' : 'stale', plan, result);
}

/** The last steps, once the output is in place. */
async function settle(
  context: Context,
  target: Target,
  { key }: PlanRecord,
  result: StoredResult,
): Promise<void> {
  context.made.set(target.output, lockValue(key, result.digest));
  if (target.figures === undefined) return;
  const bytes = figuresFile(result);
  if (!(await hasFigures(context, target, result))) await context.files.write(target.figures, [bytes]);
  context.made.set(target.figures, lockValue(key, digestOf(bytes)));
}

/** False if the cache's copy is gone or damaged. A fault at the output's end shows when it is built instead. */
async function restore(
  { files, store }: Context,
  { output }: Target,
  { digest }: StoredResult,
): Promise<boolean> {
  if ((await files.digest(output)) === digest) return true;
  const path = store.path('files', digest);
  if (!existsSync(path)) return false;
  async function* chunks(): AsyncGenerator<Uint8Array> {
    yield* createReadStream(path, { highWaterMark: 2 ** 20 });
  }
  return (
    digest === (await files.write(output, chunks(), (copied) => copied === digest).catch(() => undefined))
  );
}

/** Undefined where only running the job will do. */
async function withoutRunning(context: Context, target: Target, plan: PlanRecord): Promise<Made | undefined> {
  const { job } = target.entry;
  const verify = context.verify || job.verify;
  const result = readResult(context.store, plan.result);
  // The engine words the refusal.
  if (strictWarnings(job, [...plan.warnings, ...(result?.report.warnings ?? [])]).length > 0)
    return undefined;

  if (result && (!verify || result.report.verify?.status === 'pass')) {
    if (context.check) return judge(context, target, plan, result);
    const current = await isCurrent(context, target, result);
    if (!current && !(await restore(context, target, result))) return undefined;
    await settle(context, target, plan, result);
    return madeFrom(current ? 'unchanged' : 'restored', plan, result);
  }
  if (!context.check) return undefined;
  const { key, warnings } = plan;
  if ((await context.files.digest(target.output)) === undefined) return { status: 'stale', key, warnings };
  return !verify && (await isLocked(context, target, plan))
    ? { status: 'unchanged', key, warnings }
    : undefined;
}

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

async function runTarget(context: Context, target: Target): Promise<Made> {
  const { engine, limits, memory } = context;
  const byteLength = readBy(target).reduce((sum, path) => sum + context.files.size(path), 0);
  checkLimit(limits, 'maxUploadBytes', 'input byte count', byteLength);
  const job = context.verify ? { ...target.entry.job, verify: true } : target.entry.job;
  return runWithinBudget({
    files: { byteLength, load: () => readFiles(context, target) },
    reserve: (bytes) => memory.acquire(bytes),
    async plan(files) {
      const plan = await engine.plan(job, files.inputs, { parts: files.parts });
      const record = recordOf(target, files, plan);
      context.index.set('plans', target.output, record);
      return { ...plan, record };
    },
    withoutRunning: ({ record }) => withoutRunning(context, target, record),
    async run({ inputs, parts }, { record }) {
      const result = await engine.run(job, inputs, { parts });
      return deliver(context, target, record, result).finally(() => result.release());
    },
  });
}

export async function makeTarget(context: Context, target: Target): Promise<Made> {
  const plan = context.index.get('plans', target.output);
  if (!plan) return runTarget(context, target);
  const digests = [];
  for (const path of readBy(target)) digests.push(await context.files.digest(path));
  const reused = plan.request === requestOf(target, digests) && (await withoutRunning(context, target, plan));
  return reused || runTarget(context, target);
}
