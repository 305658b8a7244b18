import { Queue as BullQueue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { RETRY_MS, taskKey, type Handler, type Log, type Queue, type Task } from './queue.ts';

/** The runner decides when an item has failed, so BullMQ never gives up on one. */
const ENDLESS = 2 ** 30;
const JOB_OPTIONS = {
  attempts: ENDLESS,
  backoff: { type: 'fixed', delay: RETRY_MS },
  removeOnComplete: true,
  removeOnFail: true,
};
const COMPLAINT_MS = 10_000;

export class RedisQueue implements Queue {
  readonly #connection: Redis;
  readonly #queue: BullQueue<Task>;
  readonly #leaseMs: number;
  readonly #log: Log;
  /** On their way to Redis. While it is down, each sweep would otherwise pile up another copy. */
  readonly #sending = new Set<string>();
  readonly #running = new Set<Promise<void>>();
  #worker: Worker<Task> | undefined;
  #closed = false;
  #lastComplaint = 0;

  constructor(url: string, name: string, leaseSeconds: number, log: Log) {
    this.#leaseMs = Math.ceil(leaseSeconds * 1000);
    this.#log = log;
    // Commands wait for Redis to come back, however long that takes.
    this.#connection = new Redis(url, { maxRetriesPerRequest: null, retryStrategy: () => 500 });
    this.#connection.on('error', this.#complain);
    this.#queue = new BullQueue<Task>(name, { connection: this.#connection, defaultJobOptions: JOB_OPTIONS });
    this.#queue.on('error', this.#complain);
  }

  /** The message alone, since ioredis attaches the failed command, which may hold the password. */
  readonly #complain = ({ message }: Error): void => {
    if (this.#closed || Date.now() - this.#lastComplaint < COMPLAINT_MS) return;
    this.#lastComplaint = Date.now();
    this.#log.error({ reason: message }, 'batches wait for Redis; check TEXKILN_REDIS_URL');
  };

  async add(tasks: Task[]): Promise<void> {
    const fresh = tasks.filter((task) => !this.#sending.has(taskKey(task)));
    if (fresh.length === 0) return;
    for (const task of fresh) this.#sending.add(taskKey(task));
    try {
      await this.#queue.addBulk(
        fresh.map((data) => ({ name: 'item', data, opts: { jobId: taskKey(data) } })),
      );
    } catch (error) {
      this.#complain(error as Error);
    } finally {
      for (const task of fresh) this.#sending.delete(taskKey(task));
    }
  }

  consume(concurrency: number, handler: Handler): void {
    const process = async ({ data }: { data: Task }): Promise<void> => {
      if (this.#closed) throw new Error('the worker is shutting down');
      const running = handler(data);
      this.#running.add(running);
      await running.finally(() => this.#running.delete(running));
    };
    this.#worker = new Worker<Task>(this.#queue.name, process, {
      connection: this.#connection,
      concurrency,
      lockDuration: this.#leaseMs,
      stalledInterval: this.#leaseMs,
      maxStalledCount: ENDLESS,
      runRetryDelay: RETRY_MS,
    });
    this.#worker.on('error', this.#complain);
    this.#worker.on('failed', (job, err) => {
      if (!this.#closed) this.#log.error({ err, batch: job?.data.id }, 'an item will be tried again');
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#running);
    // An orderly close would wait for a Redis that is down. The lease of an unreported task lapses by itself.
    const force = this.#connection.status !== 'ready';
    await Promise.allSettled([this.#worker?.close(force), this.#queue.close()]);
    this.#connection.disconnect();
  }
}
