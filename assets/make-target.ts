// Brings one target up to date, or says whether it is, by the cheapest way that is certain.

import { createReadStream, existsSync } from 'node:fs';
import type { Warning } from '../core/errors.ts';
import { namesInputs } from '../core/job-traits.ts';
import { checkLimit } from '../core/limits.ts';
import type { Report } from '../core/report.ts';
import { roleInName } from '../core/role-in-name.ts';
import type { JobPlan, Result } from '../engine/index.ts';
import { freeingOf } from '../engine/runtime/index.ts';
import type { Notes, PlanNote } from './cache/notes.ts';
import { readResult, type StoredResult } from './cache/results.ts';
import type { Store } from './cache/store.ts';
import { digestOf } from './digest.ts';
import { lockValue, type Lock } from './lock-file.ts';
import type { ProjectFiles } from './project-files.ts';
import { readBy, writtenBy, type Target } from './targets.ts';
import type { Workshop } from './workshop.ts';

export interface Context {
  check: boolean;
  verify: boolean;
  files: ProjectFiles;
  store: Store;
  notes: Notes;
  /** As the build found it. */
  lock: Lock;
  /** The lines for the outputs that this build has settled. */
  made: Lock;
  workshop: Workshop;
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

function noteOf(target: Target, digests: string[], { recipe, options, warnings }: JobPlan): PlanNote {
  const parts = Object.keys(target.parts).map(
    (name, index) => `${name} ${digests[target.inputs.length + index]}`,
  );
  const names = namesInputs(target.entry.job) ? target.inputs : [];
  const key = digestOf(
    JSON.stringify([recipe, options, digests.slice(0, target.inputs.length), parts.toSorted(), ...names]),
  );
  // These leave the texels as they are, but decide warnings that only a run can give.
  const { role, format, backend = 'auto' } = target.entry.job as Record<string, unknown>;
  const result = digestOf(JSON.stringify([key, roleInName(target.inputs[0]), role, format, backend]));
  return { request: requestOf(target, digests), key, result, warnings };
}

function madeFrom(
  status: Made['status'],
  { key, warnings }: PlanNote,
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
async function isLocked({ files, lock }: Context, target: Target, { key }: PlanNote): Promise<boolean> {
  for (const path of writtenBy(target)) {
    if (lock.get(path) !== lockValue(key, await files.digest(path))) return false;
  }
  return true;
}

async function judge(context: Context, target: Target, plan: PlanNote, result: StoredResult): Promise<Made> {
  const current = (await isCurrent(context, target, result)) || (await isLocked(context, target, plan));
  return madeFrom(current ? 'unchanged' : 'stale', plan, result);
}

/** The last steps, once the output is in place. */
async function settle(
  context: Context,
  target: Target,
  { key }: PlanNote,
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
async function withoutRunning(context: Context, target: Target, plan: PlanNote): Promise<Made | undefined> {
  const { job } = target.entry;
  const verify = context.verify || job.verify;
  const result = readResult(context.store, plan.result);
  // The engine words the refusal.
  if (job.strict && plan.warnings.length + (result?.report.warnings.length ?? 0) > 0) return undefined;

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

async function deliver(context: Context, target: Target, plan: PlanNote, result: Result): Promise<Made> {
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

async function withEngine(context: Context, target: Target): Promise<Made> {
  const { engine, limits, budgets } = await context.workshop.open();
  const fileBytes = readBy(target).reduce((sum, path) => sum + context.files.size(path), 0);
  checkLimit(limits, 'maxUploadBytes', 'input byte count', fileBytes);
  const releases = [await budgets.files.reserve(fileBytes)];
  try {
    const files = [];
    for (const path of readBy(target)) files.push(await context.files.read(path));
    const inputs = files.slice(0, target.inputs.length);
    const partFiles = files.slice(inputs.length);
    const parts = Object.fromEntries(
      Object.keys(target.parts).map((name, index) => [name, partFiles[index]]),
    );
    const job = context.verify ? { ...target.entry.job, verify: true } : target.entry.job;

    const plan = await engine.plan(job, inputs, { parts });
    const note = noteOf(
      target,
      files.map(({ digest }) => digest),
      plan,
    );
    context.notes.set('plans', target.output, note);
    const made = await withoutRunning(context, target, note);
    if (made) return made;
    releases.push(await budgets.texels.reserve(plan.memoryBytes));
    const result = await engine.run(job, inputs, { parts });
    const delivered = await deliver(context, target, note, result);
    freeingOf([...result.chunks(), ...files.map(({ bytes }) => bytes)])();
    return delivered;
  } finally {
    for (const release of releases) release();
  }
}

export async function makeTarget(context: Context, target: Target): Promise<Made> {
  const note = context.notes.get('plans', target.output);
  if (!note) return withEngine(context, target);
  const digests = [];
  for (const path of readBy(target)) digests.push(await context.files.digest(path));
  const made = note.request === requestOf(target, digests) && (await withoutRunning(context, target, note));
  return made || withEngine(context, target);
}

/** Files and their stamps. While these stay, the next build finds the target unchanged without reading a file. */
export function provingStamps(
  { notes, made }: Context,
  target: Target,
  outcome: Made,
): [path: string, stamp: string][] | undefined {
  const plan = notes.get('plans', target.output);
  const digest = (path: string): string | undefined => notes.get('digests', path)?.digest;
  const proven =
    plan?.request === requestOf(target, readBy(target).map(digest)) &&
    writtenBy(target).every((path) => made.get(path) === lockValue(plan.key, digest(path))) &&
    (!target.entry.job.verify || outcome.verify?.status === 'pass');
  if (!proven) return undefined;
  return [...readBy(target), ...writtenBy(target)].map((path) => [path, notes.get('digests', path)!.stamp]);
}
