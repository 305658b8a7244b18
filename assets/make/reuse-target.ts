// Brings a target up to date, or says whether it is, without the engine.

import { createReadStream, existsSync } from 'node:fs';
import { hasPassed } from '../../core/cached-reports.ts';
import { strictWarnings, type Warning } from '../../core/errors.ts';
import { checkMinPsnr } from '../../core/min-psnr.ts';
import type { Report } from '../../core/report.ts';
import type { Engine } from '../../engine/index.ts';
import type { BuildIndex, PlanRecord } from '../cache/build-index.ts';
import { readResult, type StoredResult } from '../cache/results.ts';
import type { Store } from '../cache/store.ts';
import { digestOf } from '../digest.ts';
import type { GltfReport } from '../gltf/report.ts';
import type { LazyEngine } from '../lazy-engine.ts';
import { lockValue, type Lock } from '../lock-file.ts';
import type { ProjectFiles } from '../project-files.ts';
import type { Resources } from '../targets/resources.ts';
import { besideOutput, readBy, writtenBy, type Target } from '../targets/target.ts';

export type Server = Pick<Engine, 'run' | 'capabilities'>;

export interface Context {
  check: boolean;
  verify: boolean;
  files: ProjectFiles;
  store: Store;
  index: BuildIndex;
  /** As the build found it. */
  lock: Lock;
  /** The side files that the lock has for an output. */
  lockedBeside(output: string): string[];
  /** The lines for the outputs that this build has settled. */
  made: Lock;
  engine: LazyEngine;
  /** Runs the jobs in the engine's place. They are still planned here, so their keys are those of a local build. */
  server?: Server;
  /** The first call to the server, once a job has needed it. */
  serverReached?: Promise<unknown>;
  resources: Resources;
  /** The kernels' seconds of the costly targets planned so far, and whether the choice waits for no more of them. */
  gpuChoice: { pendingSeconds: number; settled: boolean };
  /** By the name of a model's texture in the cache: settles when nobody is making it. */
  turns: Map<string, Promise<void>>;
}

/** Targets that read the same files, such as a source's variants. */
export interface Group {
  /** Those that have no outcome yet. */
  targets: ReadonlySet<Target>;
  /** Does the work for each in turn. What it returns or throws is that target's outcome. */
  attempt(work: (target: Target) => Promise<Made | undefined>): Promise<void>;
}

/** A check that the lock file or a missing output settles has no report. */
export interface Made extends Partial<Report>, Partial<GltfReport> {
  status: 'built' | 'restored' | 'unchanged' | 'stale';
  key: string;
  byteLength?: number;
  gpuBytes: number;
  /** The names of the files beside a .gltf. */
  sideFiles?: string[];
  warnings: Warning[];
}

export function requestOf(target: Target, digests: (string | undefined)[]): string {
  return digestOf(JSON.stringify([target.job, target.inputs, target.parts, digests]));
}

export function madeFrom(
  status: Made['status'],
  { key, gpuBytes, warnings }: PlanRecord,
  { byteLength, report, sideFiles }: StoredResult,
): Made {
  const beside = sideFiles && { sideFiles: Object.keys(sideFiles) };
  return {
    status,
    key,
    byteLength,
    gpuBytes,
    ...beside,
    ...report,
    warnings: [...warnings, ...report.warnings],
  };
}

function figuresFile({ report }: StoredResult): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(`${JSON.stringify((report as Report).figures, null, 2)}\n`);
}

async function hasFigures({ files }: Context, { figures }: Target, result: StoredResult): Promise<boolean> {
  return figures === undefined || (await files.digest(figures)) === digestOf(figuresFile(result));
}

/** Each file's path and digest. The output comes last, since it names the others. */
function filesOf(target: Target, { digest, sideFiles = {} }: StoredResult): [path: string, digest: string][] {
  const beside = Object.entries(sideFiles).map(([name, own]): [string, string] => [
    besideOutput(target, name),
    own,
  ]);
  return [...beside, [target.output, digest]];
}

async function isCurrent(context: Context, target: Target, result: StoredResult): Promise<boolean> {
  for (const [path, digest] of filesOf(target, result)) {
    if ((await context.files.digest(path)) !== digest) return false;
  }
  return hasFigures(context, target, result);
}

/** Float results may differ in the last bit between machines, so the lock vouches for bytes that are not ours. */
async function isLocked(context: Context, target: Target, { key }: PlanRecord): Promise<boolean> {
  const { files, lock } = context;
  for (const path of [...writtenBy(target), ...context.lockedBeside(target.output)]) {
    if (lock.get(path) !== lockValue(key, await files.digest(path))) return false;
  }
  return true;
}

export async function judge(
  context: Context,
  target: Target,
  plan: PlanRecord,
  result: StoredResult,
): Promise<Made> {
  const current = (await isCurrent(context, target, result)) || (await isLocked(context, target, plan));
  return madeFrom(current ? 'unchanged' : 'stale', plan, result);
}

/** The last steps, once the output is in place. */
export async function settle(
  context: Context,
  target: Target,
  { key }: PlanRecord,
  result: StoredResult,
): Promise<void> {
  for (const [path, digest] of filesOf(target, result)) context.made.set(path, lockValue(key, digest));
  if (target.figures === undefined) return;
  const bytes = figuresFile(result);
  if (!(await hasFigures(context, target, result))) await context.files.write(target.figures, [bytes]);
  context.made.set(target.figures, lockValue(key, digestOf(bytes)));
}

/** False if the cache's copy is gone or damaged. A fault at the output's end shows when it is built instead. */
async function restore({ files, store }: Context, output: string, digest: string): Promise<boolean> {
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
export async function withoutRunning(
  context: Context,
  target: Target,
  plan: PlanRecord,
): Promise<Made | undefined> {
  const { job } = target;
  const verify = job.verify || context.verify;
  const result = readResult(context.store, plan.result);
  // The engine words the refusal.
  if (strictWarnings(job, [...plan.warnings, ...(result?.report.warnings ?? [])]).length > 0)
    return undefined;
  const reports = result ? ('images' in result.report ? result.report.images : [result.report]) : [];
  // A model's limits are part of its result's name.
  if (result && job.op !== 'gltf') checkMinPsnr(job, reports[0]);

  if (result && (!verify || reports.every((report) => hasPassed(report, verify)))) {
    if (context.check) return judge(context, target, plan, result);
    const current = await isCurrent(context, target, result);
    for (const [path, digest] of current ? [] : filesOf(target, result)) {
      if (!(await restore(context, path, digest))) return undefined;
    }
    await settle(context, target, plan, result);
    return madeFrom(current ? 'unchanged' : 'restored', plan, result);
  }
  if (!context.check) return undefined;
  const { key, gpuBytes, warnings } = plan;
  if ((await context.files.digest(target.output)) === undefined)
    return { status: 'stale', key, gpuBytes, warnings };
  // The lock holds no verdicts and no figures.
  const vouched = !verify && job.minPsnr === undefined && (await isLocked(context, target, plan));
  if (!vouched) return undefined;
  const paths = [target.output, ...context.lockedBeside(target.output)];
  const byteLength = paths.reduce((sum, path) => sum + context.files.size(path), 0);
  return { status: 'unchanged', key, byteLength, gpuBytes, warnings };
}

/** Undefined where the target has changed since it was last planned, or must run. */
export async function reuseTarget(context: Context, target: Target): Promise<Made | undefined> {
  const plan = context.index.get('plans', target.output);
  if (!plan) return undefined;
  const digests = [];
  for (const path of [...readBy(target), ...(context.resources.get(target.inputs[0]) ?? [])])
    digests.push(await context.files.digest(path));
  return plan.request === requestOf(target, digests) ? withoutRunning(context, target, plan) : undefined;
}
