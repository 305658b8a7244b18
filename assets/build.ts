import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Warning } from '../core/errors.ts';
import { VERSION } from '../core/version.ts';
import { BuildIndex } from './cache/build-index.ts';
import { pruneResults, type Pruned } from './cache/results.ts';
import { cacheFolder, Store } from './cache/store.ts';
import { digestOf } from './digest.ts';
import type { LazyEngine } from './lazy-engine.ts';
import { readLock, sideFilesIn, updateLock, type Lock } from './lock-file.ts';
import { makeTargets, type Outcome, type Progress } from './make/make-targets.ts';
import { entriesFor, readManifestText, type Entry } from './manifest/manifest.ts';
import { ProjectFiles } from './project-files.ts';
import type { Context, Server } from './make/reuse-target.ts';
import { summarize, type Summary } from './summary.ts';
import { checkClashes } from './targets/clashes.ts';
import { foldersWritten, listTargets, type TargetList } from './targets/list.ts';
import { findResources } from './targets/resources.ts';
import { writtenBy } from './targets/target.ts';
import { removeAbandoned } from './temporary-files.ts';

export interface BuildOptions {
  check?: boolean;
  verify?: boolean;
  prune?: boolean;
  cacheDir?: string;
  /** The variants to build, if not all. */
  variants?: string[];
  server?: Server;
  /** Files that the caller will write afterwards. None may be an input or an output. */
  reports?: string[];
}

export interface BuildReport extends Summary {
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

/** The lock's outputs that no job makes any more. Where a job could not be listed, any of them may be its own. */
function orphansOf(lock: Lock, { targets, errors }: TargetList): Set<string> {
  const beside = sideFilesIn(lock);
  const current = new Set(targets.flatMap((target) => [...writtenBy(target), ...beside(target.output)]));
  return new Set(errors.length > 0 ? [] : [...lock.keys()].filter((path) => !current.has(path)));
}

function orphanWarning(path: string): Warning {
  return { code: 'orphan', message: `no job makes ${path} any more; delete it if nothing uses it` };
}

/** Throws for a fault of the manifest, before any work. A target's failure is in the report. */
export async function build(
  manifest: string,
  { check = false, verify = false, prune = false, cacheDir, variants, server, reports }: BuildOptions,
  engine: LazyEngine,
  progress?: Progress,
): Promise<BuildReport> {
  const start = performance.now();
  const root = resolve(dirname(manifest));
  const store = new Store(cacheFolder(manifest, cacheDir));
  const index = new BuildIndex(store, manifest);
  const entries = await entriesOf(manifest, readManifestText(manifest), index);
  const all = listTargets(manifest, entries);
  const files = new ProjectFiles(root, index, engine);
  const resources = await findResources(all.targets, files, index);
  checkClashes(manifest, all, { reports, resources });
  const list = variants ? listTargets(manifest, entriesFor(variants, entries)) : all;

  const lock = readLock(manifest);
  const made: Lock = new Map();
  const context: Context = {
    engine,
    server,
    check,
    verify,
    files,
    store,
    index,
    lock,
    made,
    lockedBeside: sideFilesIn(lock),
    resources,
    gpuChoice: { pendingSeconds: 0, settled: server !== undefined },
    turns: new Map(),
  };
  const { targets, errors } = list;
  const results = await makeTargets(context, targets, progress);

  // The lock does not say which variant an orphan was of.
  const orphans = variants ? new Set<string>() : orphansOf(new Map([...lock, ...made]), list);
  if (!check) {
    if (variants) index.keepUnused();
    await index.save();
    // The lines of targets that failed stay, as their files do.
    await updateLock(manifest, made, orphans);
    for (const folder of foldersWritten(manifest, targets)) removeAbandoned(folder);
    store.removeAbandoned();
  }
  const counts = { built: 0, restored: 0, unchanged: 0, stale: 0, failed: 0 };
  for (const { status } of results) counts[status] += 1;
  const leftOver = [...orphans].filter((path) => existsSync(resolve(root, path)));
  const summary = summarize(targets, results, { lock, made, orphans });
  return {
    version: 1,
    texkiln: VERSION,
    manifest,
    ok: counts.stale + counts.failed + errors.length === 0 && summary.budgets.every(({ ok }) => ok),
    seconds: Math.round(performance.now() - start) / 1000,
    counts,
    ...summary,
    warnings: [list.warnings, leftOver.map(orphanWarning), store.trouble ?? []].flat(),
    errors,
    results,
    pruned: prune && !check ? pruneResults(store) : undefined,
  };
}
