import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue as BullQueue, DelayedError, Worker, type Job } from 'bullmq';
import type { Cluster, Redis } from 'ioredis';
import { RETRY_MS, taskKey, type Handler, type Log, type Queue, type Task } from './queue.ts';
import { connectRedis } from './redis-connection.ts';

/** The runner decides when an item has failed, so BullMQ never gives up on one. */
const ENDLESS = 2 ** 30;
const JOB_OPTIONS = {
  attempts: ENDLESS,
  backoff: { type: 'fixed', delay: RETRY_MS },
  stackTraceLimit: 0,
  removeOnComplete: true,
  removeOnFail: true,
};
const COMPLAINT_MS = 10_000;
/** Preparing more in one go would hold up the event loop. */
const TASKS_A_CALL = 256;

interface Connected {
  connection: Redis | Cluster;
  prefix: string;
  queue: BullQueue<Task>;
}

export class RedisQueue implements Queue {
  readonly #leaseMs: number;
  readonly #log: Log;
  /** Gives nothing if the queue was closed first. */
  readonly #connecting: Promise<Connected | undefined>;
  /** On their way to Redis. While it is down, each sweep would otherwise pile up another copy. */
  readonly #sending = new Set<string>();
  readonly #running = new Set<Promise<void>>();
  readonly #closing = new AbortController();
  #connected: Connected | undefined;
  #worker: Worker<Task> | undefined;
  #lastComplaint = 0;

  constructor(url: string, name: string, leaseSeconds: number, log: Log) {
    this.#leaseMs = Math.ceil(leaseSeconds * 1000);
    this.#log = log;
    setMaxListeners(0, this.#closing.signal);
    this.#connecting = connectRedis(url, this.#complain, this.#closing.signal).then(
      (connection) => (this.#connected = this.#open(connection, name)),
      (error: Error) => {
        this.#complain(error);
        return undefined;
      },
    );
  }

  #open(connection: Redis | Cluster, name: string): Connected {
    // A cluster runs a script only on keys with one hash tag. A single Redis keeps the keys of the first release.
    const prefix = connection.isCluster ? `{${name}}` : 'bull';
    const queue = new BullQueue<Task>(name, { connection, prefix, defaultJobOptions: JOB_OPTIONS });
    return { connection, prefix, queue: queue.on('error', this.#complain) };
  }

  /** The message alone, since ioredis attaches the failed command, which may hold the password. */
  readonly #complain = ({ message }: Error): void => {
    if (this.#closing.signal.aborted || Date.now() - this.#lastComplaint < COMPLAINT_MS) return;
    this.#lastComplaint = Date.now();
    this.#log.error({ reason: message }, 'batches wait for Redis; check TEXKILN_REDIS_URL');
  };

  async add(tasks: Task[]): Promise<void> {
    const fresh = tasks.filter((task) => !this.#sending.has(taskKey(task)));
    if (fresh.length === 0) return;
    for (const task of fresh) this.#sending.add(taskKey(task));
    try {
      const connected = await this.#connecting;
      const jobs = fresh.map((data) => ({ name: 'item', data, opts: { jobId: taskKey(data) } }));
      for (let at = 0; at < jobs.length; at += TASKS_A_CALL)
        await connected?.queue.addBulk(jobs.slice(at, at + TASKS_A_CALL));
    } catch (error) {
      this.#complain(error as Error);
    } finally {
      for (const task of fresh) this.#sending.delete(taskKey(task));
    }
  }

  consume(concurrency: number, handler: Handler): void {
    void this.#connecting.then((connected) => {
      if (!connected || this.#closing.signal.aborted) return;
      const { connection, prefix, queue } = connected;
      this.#worker = new Worker<Task>(queue.name, (job, token) => this.#process(job, token, handler), {
        connection,
        prefix,
        concurrency,
        lockDuration: this.#leaseMs,
        stalledInterval: this.#leaseMs,
        maxStalledCount: ENDLESS,
        runRetryDelay: RETRY_MS,
      }).on('error', this.#complain);
    });
  }

  /** A task that is not done is put off, and not failed: BullMQ keeps a stack trace for each failure of an older task. */
  async #process(job: Job<Task>, token: string | undefined, handler: Handler): Promise<void> {
    const { signal } = this.#closing;
    if (!signal.aborted) {
      const running = handler(job.data);
      this.#running.add(running);
      try {
        return await running.finally(() => this.#running.delete(running));
      } catch (err) {
        if (!signal.aborted) this.#log.error({ err, batch: job.data.id }, 'an item will be tried again');
      }
      await job.updateData(job.data);
      // The next task would most likely meet the same fault.
      await sleep(RETRY_MS, undefined, { signal }).catch(() => undefined);
    }
    await job.moveToDelayed(Date.now() + RETRY_MS, token);
    throw new DelayedError();
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled(this.#running);
    if (!this.#connected) return;
    const { connection, queue } = this.#connected;
    // An orderly close would wait for a Redis that is down. The lease of an unreported task lapses by itself.
    await Promise.allSettled([this.#worker?.close(connection.status !== 'ready'), queue.close()]);
    connection.disconnect();
  }
}
