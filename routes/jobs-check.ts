// Options that contradict each other show only in a plan, so each job of a new batch is planned until one of its
// items fits. A bad file fails just its own item, later.

import { TexkilnError } from '../core/errors.ts';
import type { Limits } from '../core/limits.ts';
import type { Engine } from '../engine/index.ts';
import { mapConcurrently, nextTurn } from '../engine/runtime/index.ts';
import { filesOf, inputBytes, loadFiles } from '../jobs/files.ts';
import type { Batch, Item } from '../jobs/records.ts';
import { MAX_ITEMS } from '../jobs/spec.ts';
import { CALLS_AT_ONCE, type Store } from '../jobs/store.ts';
import type { RequestScope } from './context.ts';

/** Items are planned side by side while their files take no more than this. */
const GROUP_BYTES = 4 << 20;

interface CheckOptions {
  store: Store;
  engine: Engine;
  limits: Limits;
  scope: RequestScope;
  memoryBudget: number;
  signal: AbortSignal;
}

/** Every job's first item, then every job's second, and so on. */
function inTurns(items: Item[]): Item[] {
  const counts: number[] = [];
  const ranked = items.map((item) => ({ item, rank: (counts[item.job] = (counts[item.job] ?? 0) + 1) }));
  return ranked.toSorted((a, b) => a.rank - b.rank).map(({ item }) => item);
}

/** Refuses a job that fits none of its items. It reads no more than one upload may hold, and lets the rest pass. */
export async function checkJobs(batch: Batch, options: CheckOptions): Promise<void> {
  const { store, engine, limits, scope, memoryBudget, signal } = options;
  const passed = new Set<number>();
  const refusals = new Map<number, string>();

  async function plan(item: Item): Promise<void> {
    const { inputs, parts } = await loadFiles(store, batch, item, signal);
    await nextTurn();
    signal.throwIfAborted();
    try {
      await engine.plan(batch.jobs[item.job], inputs, { parts });
      passed.add(item.job);
    } catch (error) {
      if (error instanceof TexkilnError && error.code === 'bad-option' && !refusals.has(item.job))
        refusals.set(item.job, `item ${JSON.stringify(item.name)}: ${error.message}`);
    }
  }

  let group: Item[] = [];
  let groupBytes = 0;
  // The first item mostly settles it, so groups start small.
  let groupSize = 1;
  async function planGroup(): Promise<void> {
    if (group.length === 0) return;
    const release = await scope.reserve(groupBytes);
    await mapConcurrently(group, CALLS_AT_ONCE, plan).finally(release);
    [group, groupBytes, groupSize] = [[], 0, Math.min(2 * groupSize, CALLS_AT_ONCE)];
  }

  const left = { files: MAX_ITEMS, bytes: limits.maxUploadBytes };
  for (const item of inTurns(batch.items)) {
    const [files, bytes] = [filesOf(item).length, inputBytes(batch, item)];
    if (group.length >= groupSize || groupBytes + bytes > Math.min(GROUP_BYTES, memoryBudget))
      await planGroup();
    if (passed.has(item.job) || bytes > memoryBudget) continue;
    if (files > left.files || bytes > left.bytes) {
      passed.add(item.job);
      continue;
    }
    left.files -= files;
    left.bytes -= bytes;
    group.push(item);
    groupBytes += bytes;
  }
  await planGroup();
  for (const [job, refusal] of refusals) if (!passed.has(job)) throw new TexkilnError('bad-option', refusal);
}
