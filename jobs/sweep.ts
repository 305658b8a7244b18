// Brings the queue, the index and the files into line with the records.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Batches } from './batches.ts';
import type { Log } from './queue.ts';
import { addToIndex, folderTime, KEYS, readBatch, readIndex, unfinishedItems } from './records.ts';
import { hasExpired } from './status.ts';
import { DamageError } from './store.ts';

/** Longer than any upload may take, which is a day at most. */
const ABANDONED_MS = 26 * 3600 * 1000;

/** Returns the folder that the batch still needs. `indexed` has the folders that are in the index. */
async function tend(batches: Batches, id: string, indexed: Set<string>): Promise<string | undefined> {
  const { store } = batches;
  const batch = await readBatch(store, id);
  if (!batch) return undefined;
  const unfinished = await unfinishedItems(store, batch);
  if (unfinished.length > 0) batches.enqueue(batch, unfinished);
  if (unfinished.length === 0 && (await hasExpired(store, batch))) await batches.remove(batch);
  else if (!indexed.has(batch.folder)) await addToIndex(store, batch);
  return batch.folder;
}

async function sweep(batches: Batches, log: Log, signal: AbortSignal): Promise<void> {
  const { store } = batches;
  const folders = await store.list(KEYS.folders);
  const abandoned = new Set(folders.filter((folder) => Date.now() - folderTime(folder) > ABANDONED_MS));
  const entries = await readIndex(store);
  const indexed = new Set(entries.map(({ folder }) => folder));
  const needed = new Set<string | undefined>();
  for (const name of await store.list(KEYS.batches)) {
    if (signal.aborted) return;
    const id = name.replace(/\.json$/, '');
    try {
      needed.add(await tend(batches, id, indexed));
    } catch (err) {
      log.error({ err, batch: id }, 'cannot read a batch');
      for (const entry of entries) if (entry.id === id) needed.add(entry.folder);
      // If it can be read later, any of the folders may turn out to be its own.
      if (!(err instanceof DamageError)) abandoned.clear();
    }
  }
  for (const entry of entries) if (!needed.has(entry.folder)) await store.remove(KEYS.entry(entry));
  for (const folder of abandoned) if (!needed.has(folder)) await store.remove(KEYS.folder(folder));
}

/** Sweeps now, and then at intervals until the signal fires. */
export async function keepSweeping(
  batches: Batches,
  seconds: number,
  log: Log,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    await sweep(batches, log, signal).catch((err: unknown) => log.error({ err }, 'cannot list the batches'));
    await sleep(seconds * 1000, undefined, { signal, ref: false }).catch(() => undefined);
  }
}
