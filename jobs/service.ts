// Joins a store, a queue and a runner, as the settings say.

import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Batches } from './batches.ts';
import { FolderQueue } from './folder-queue.ts';
import { folderStore } from './folder-store.ts';
import type { Log, QueueProducer, Queue } from './queue.ts';
import { Runner, type RunnerOptions } from './runner.ts';
import type { S3Settings } from './s3/s3-client.ts';
import type { Store } from './store.ts';
import { keepSweeping } from './sweep.ts';

/** At shutdown, calls to the storage get this long after the items have been stopped. */
const LAST_CALLS_MS = 2000;
/** A storage that is down delays the start by this share of its timeout. */
const CHECK_SHARE = 0.25;

export interface BatchSettings {
  /** An absolute path. Unused where there is a cluster. */
  dataFolder: string;
  cluster?: { redisUrl: string; s3: S3Settings };
  ttlSeconds: number;
  /** Items that this process runs at once. */
  concurrency: number;
  leaseSeconds: number;
  sweepSeconds: number;
}

export interface BatchService {
  batches: Batches;
  /** Running items get `graceSeconds` to finish. After that they are left for the next process. */
  close(graceSeconds: number): Promise<void>;
}

interface OpenStore {
  store: Store;
  /** Ends the calls that are still under way then, and refuses more. */
  closeAfter: (seconds: number) => void;
}

async function openStore({ dataFolder, cluster }: BatchSettings, log: Log): Promise<OpenStore> {
  if (!cluster) return { store: folderStore(dataFolder), closeAfter: () => undefined };
  const { S3Store, UnfitStoreError } = await import('./s3/s3-store.ts');
  const store = new S3Store(cluster.s3);
  const checked = store.checkConditionalWrites().catch((err: unknown) => {
    // Other faults may pass, and no record is written until the check has.
    if (err instanceof UnfitStoreError) throw err;
    log.error({ err }, 'batches wait for the storage');
  });
  await Promise.race([
    checked,
    sleep(CHECK_SHARE * cluster.s3.timeoutSeconds * 1000, undefined, { ref: false }),
  ]);
  return {
    store,
    closeAfter: (seconds) => void setTimeout(() => store.close(), seconds * 1000 + LAST_CALLS_MS).unref(),
  };
}

async function openQueue({ dataFolder, cluster, leaseSeconds }: BatchSettings, log: Log): Promise<Queue> {
  if (!cluster) return new FolderQueue(dataFolder, leaseSeconds, log);
  const { RedisQueue } = await import('./redis-queue.ts');
  const { redisUrl, s3 } = cluster;
  // Installations that share a Redis must not take each other's tasks.
  const name = `texkiln-${createHash('sha256').update(`${s3.bucket}/${s3.prefix}`).digest('hex').slice(0, 12)}`;
  return new RedisQueue(redisUrl, name, leaseSeconds, log);
}

/** For a process that takes and shows batches, and leaves running and sweeping them to another. */
export async function joinBatches(
  settings: BatchSettings,
  queue: QueueProducer,
  log: Log,
): Promise<BatchService> {
  const { store, closeAfter } = await openStore(settings, log);
  return { batches: new Batches(store, queue, log), close: async (graceSeconds) => closeAfter(graceSeconds) };
}

/** Only servers sweep, so that more workers put no more load on the store. */
export async function startBatches(
  role: 'server' | 'worker',
  settings: BatchSettings,
  options: RunnerOptions,
): Promise<BatchService> {
  const { log } = options;
  const { store, closeAfter } = await openStore(settings, log);
  const queue = await openQueue(settings, log);
  const batches = new Batches(store, queue, log);
  const runner = new Runner(store, options);
  if (settings.concurrency > 0) queue.consume(settings.concurrency, (task) => runner.run(task));
  const closing = new AbortController();
  const sweeping = role === 'server' && keepSweeping(batches, settings.sweepSeconds, log, closing.signal);

  async function close(graceSeconds: number): Promise<void> {
    closing.abort();
    closeAfter(graceSeconds);
    const deadline = setTimeout(() => runner.interrupt(), graceSeconds * 1000);
    await Promise.all([queue.close(), sweeping]);
    clearTimeout(deadline);
  }
  let closed: Promise<void> | undefined;
  return { batches, close: (graceSeconds) => (closed ??= close(graceSeconds)) };
}
