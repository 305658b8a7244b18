// Brings the queue and the files into line with the records.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Batches } from './batches.ts';
import type { Log } from './queue.ts';
import { folderTime, KEYS, readBatch, unfinishedItems } from './records.ts';
import { hasExpired } from './status.ts';

/** Longer than any upload may take, which is a day at most. */
const ABANDONED_MS = 26 * 3600 * 1000;

/** Returns the folder that the batch still needs. */
async function tend(batches: Batches, id: string): Promise<string | undefined> {
  const batch = await readBatch(batches.store, id);
  if (!batch) return undefined;
  const unfinished = await unfinishedItems(batches.store, batch);
  if (unfinished.length > 0) batches.enqueue(batch, unfinished);
  else if (await hasExpired(batches.store, batch)) await batches.remove(batch);
  return batch.folder;
}

async function sweep(batches: Batches, log: Log, signal: AbortSignal): Promise<void> {
  const { store } = batches;
  const folders = await store.list(KEYS.folders);
  const abandoned = new Set(folders.filter((folder) => Date.now() - folderTime(folder) > ABANDONED_MS));
  for (const name of await store.list(KEYS.batches)) {
    if (signal.aborted) return;
    const id = name.replace(/\.json$/, '');
    try {
      abandoned.delete((await tend(batches, id)) ?? '');
    } catch (err) {
      log.error({ err, batch: id }, 'cannot read a batch');
      // Any of the folders may be this batch's.
      abandoned.clear();
    }
  }
  for (const folder of abandoned) await store.remove(KEYS.folder(folder));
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
