// Joins a store, a queue and a runner, as the settings say.

import { createHash } from 'node:crypto';
import { Batches } from './batches.ts';
import { FolderQueue } from './folder-queue.ts';
import { folderStore } from './folder-store.ts';
import type { Log, QueueProducer, Queue } from './queue.ts';
import { Runner, type RunnerOptions } from './runner.ts';
import type { S3Settings } from './s3-store.ts';
import type { Store } from './store.ts';
import { keepSweeping } from './sweep.ts';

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

async function openStore({ dataFolder, cluster }: BatchSettings): Promise<Store> {
  return cluster ? new (await import('./s3-store.ts')).S3Store(cluster.s3) : folderStore(dataFolder);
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
  return { batches: new Batches(await openStore(settings), queue, log), close: async () => undefined };
}

/** Only servers sweep, so that more workers put no more load on the store. */
export async function startBatches(
  role: 'server' | 'worker',
  settings: BatchSettings,
  options: RunnerOptions,
): Promise<BatchService> {
  const { log } = options;
  const [store, queue] = [await openStore(settings), await openQueue(settings, log)];
  const batches = new Batches(store, queue, log);
  const runner = new Runner(store, options);
  if (settings.concurrency > 0) queue.consume(settings.concurrency, (task) => runner.run(task));
  const closing = new AbortController();
  const sweeping = role === 'server' && keepSweeping(batches, settings.sweepSeconds, log, closing.signal);

  async function close(graceSeconds: number): Promise<void> {
    closing.abort();
    const deadline = setTimeout(() => runner.interrupt(), graceSeconds * 1000);
    await Promise.all([queue.close(), sweeping]);
    clearTimeout(deadline);
  }
  return { batches, close };
}
