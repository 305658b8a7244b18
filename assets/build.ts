import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, resolve } from 'node:path';
import type { Warning } from '../core/errors.ts';
import { VERSION } from '../core/version.ts';
import { mapConcurrently } from '../engine/runtime/index.ts';
import { BuildIndex } from './cache/build-index.ts';
import { pruneResults, type Pruned } from './cache/results.ts';
import { cacheFolder, Store } from './cache/store.ts';
import { checkClashes } from './clashes.ts';
import { digestOf } from './digest.ts';
import { failureOf, type Failure } from './failure.ts';
import type { LazyEngine } from './lazy-engine.ts';
import { readLock, updateLock, type Lock } from './lock-file.ts';
import { readManifestText, type Entry } from './manifest/manifest.ts';
import { ProjectFiles } from './project-files.ts';
import { reuseTarget, type Context, type Made } from './reuse-target.ts';
import type { Pending } from './run-target.ts';
import { foldersWritten, listTargets, writtenBy, type TargetList, type Target } from './targets.ts';
import { removeAbandoned } from './temporary-files.ts';

export interface BuildOptions {
  check?: boolean;
  verify?: boolean;
  prune?: boolean;
  cacheDir?: string;
}

interface Failed {
  status: 'failed';
  error: Failure;
}

export type Outcome = { inputs: string[]; output: string } & (Made | Failed);

export interface BuildReport {
  /** Of this format. Keys may be added without changing it. */
  version: 1;
  texkiln: string;
  manifest: string;
  ok: boolean;
  seconds: number;
  counts: Record<Outcome['status'], number>;
  /** About the build as a whole. Each result has its own. */
  warnings: Warning[];
  errors: TargetList['errors'];
  results: Outcome[];
  pruned?: Pruned;
}

export interface Progress {
  start(total: number): void;
  advance(outcome: Outcome): void;
}

/** A file in flight spends part of its time waiting for the disk or a thread. The budget bounds the memory. */
const FILES_A_CORE = 2;

async function entriesOf(manifest: string, text: string, index: BuildIndex): Promise<Entry[]> {
  const key = digestOf(text);
  const known = index.get('entries', key);
  if (known) return known;
  // The parser and the options' schemas take about as long to load as the rest of a build with nothing to do.
  const { parseManifest } = await import('./manifest/parse.ts');
  const entries = parseManifest(manifest, text);
  index.set('entries', key, entries);
  return entries;
}

async function makeTarget(
  context: Context,
  target: Target,
  pendingSeconds?: number,
): Promise<Made | Pending> {
  const reused = await reuseTarget(context, target);
  // Imported late, since it loads the engine.
  return reused ?? (await import('./run-target.ts')).runTarget(context, target, pendingSeconds);
}

async function outcomeOf(
  context: Context,
  target: Target,
  pendingSeconds?: number,
): Promise<Outcome | Pending> {
  const { inputs, output } = target;
  try {
    const made = await makeTarget(context, target, pendingSeconds);
    return 'status' in made ? { inputs, output, ...made } : made;
  } catch (error) {
    await context.engine.throwIfBroken();
    return { inputs, output, status: 'failed', error: failureOf(error) };
  }
}

/** The first round leaves the costly targets pending, so that the second can weigh them together against opening a GPU. */
async function makeTargets(context: Context, targets: Target[], progress?: Progress): Promise<Outcome[]> {
  const atOnce = FILES_A_CORE * availableParallelism();
  async function attempt(target: Target, pendingSeconds?: number): Promise<Outcome | Pending> {
    const outcome = await outcomeOf(context, target, pendingSeconds);
    if ('status' in outcome) progress?.advance(outcome);
    return outcome;
  }
  const first = await mapConcurrently(targets, atOnce, (target) => attempt(target));
  const seconds = first.reduce((sum, outcome) => sum + ('status' in outcome ? 0 : outcome.kernelSeconds), 0);
  return mapConcurrently(first, atOnce, async (outcome, index) =>
    'status' in outcome ? outcome : ((await attempt(targets[index], seconds)) as Outcome),
  );
}

/** The lock's outputs that no job makes any more. Where a job could not be listed, any of them may be its own. */
function orphansOf(lock: Lock, { targets, errors }: TargetList): Set<string> {
  const current = new Set(targets.flatMap(writtenBy));
  return new Set(errors.length > 0 ? [] : [...lock.keys()].filter((path) => !current.has(path)));
}

function orphanWarning(path: string): Warning {
  return { code: 'orphan', message: `no job makes ${path} any more; delete it if nothing uses it` };
}

/** Throws for a fault of the manifest, before any work. A target's failure is in the report. */
export async function build(
  manifest: string,
  { check = false, verify = false, prune = false, cacheDir }: BuildOptions,
  engine: LazyEngine,
  progress?: Progress,
): Promise<BuildReport> {
  const start = performance.now();
  const root = resolve(dirname(manifest));
  const store = new Store(cacheFolder(manifest, cacheDir));
  const index = new BuildIndex(store, manifest);
  const entries = await entriesOf(manifest, readManifestText(manifest), index);
  const list = listTargets(manifest, entries);
  checkClashes(manifest, list);

  const files = new ProjectFiles(root, index, engine);
  const lock = readLock(manifest);
  const context: Context = { engine, check, verify, files, store, index, lock, made: new Map() };
  const { targets, errors } = list;
  progress?.start(targets.length);
  const results = await makeTargets(context, targets, progress);

  const orphans = orphansOf(lock, list);
  if (!check) {
    await index.save();
    // The lines of targets that failed stay, as their files do.
    const kept = [...lock].filter(([path]) => !orphans.has(path));
    await updateLock(manifest, lock, new Map([...kept, ...context.made]));
    for (const folder of foldersWritten(manifest, targets)) removeAbandoned(folder);
    store.removeAbandoned();
  }
  const counts = { built: 0, restored: 0, unchanged: 0, stale: 0, failed: 0 };
  for (const { status } of results) counts[status] += 1;
  const leftOver = [...orphans].filter((path) => existsSync(resolve(root, path)));
  return {
    version: 1,
    texkiln: VERSION,
    manifest,
    ok: counts.stale + counts.failed + errors.length === 0,
    seconds: Math.round(performance.now() - start) / 1000,
    counts,
    warnings: [list.warnings, leftOver.map(orphanWarning), store.trouble ?? []].flat(),
    errors,
    results,
    pruned: prune && !check ? pruneResults(store) : undefined,
  };
}
