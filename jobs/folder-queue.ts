import { rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf } from './folder-store.ts';
import { RETRY_MS, taskKey, type Handler, type Log, type Queue, type Task } from './queue.ts';
import { KEYS } from './records.ts';

/**
 * Tasks wait in memory, and a sweep of the store refills it after a restart. A lease, which is a file that its
 * holder keeps touching, stops two servers on one folder from doing the same work.
 */
export class FolderQueue implements Queue {
  readonly #root: string;
  readonly #leaseMs: number;
  readonly #log: Log;
  /** Waiting, running, or to be tried again. */
  readonly #known = new Set<string>();
  readonly #waiting = new Set<Task>();
  readonly #running = new Set<Promise<void>>();
  #consumer: { concurrency: number; handler: Handler } | undefined;

  constructor(root: string, leaseSeconds: number, log: Log) {
    this.#root = root;
    this.#leaseMs = leaseSeconds * 1000;
    this.#log = log;
  }

  async add(tasks: Task[]): Promise<void> {
    if (!this.#consumer) return;
    for (const task of tasks) {
      if (!this.#known.has(taskKey(task))) this.#waiting.add(task);
      this.#known.add(taskKey(task));
    }
    this.#startTasks();
  }

  consume(concurrency: number, handler: Handler): void {
    this.#consumer = { concurrency, handler };
  }

  async close(): Promise<void> {
    this.#consumer = undefined;
    await Promise.all(this.#running);
  }

  #startTasks(): void {
    for (const task of this.#waiting) {
      if (!this.#consumer || this.#running.size >= this.#consumer.concurrency) return;
      this.#waiting.delete(task);
      const running = this.#try(task, this.#consumer.handler).finally(() => {
        this.#running.delete(running);
        this.#startTasks();
      });
      this.#running.add(running);
    }
  }

  async #try(task: Task, handler: Handler): Promise<void> {
    const done = await this.#underLease(task, handler).catch((err: unknown) => {
      if (this.#consumer) this.#log.error({ err, batch: task.id }, 'an item will be tried again');
      return false;
    });
    const again = (): void => {
      this.#waiting.add(task);
      this.#startTasks();
    };
    if (done) this.#known.delete(taskKey(task));
    else setTimeout(again, RETRY_MS).unref();
  }

  /** Two processes may both take over a lapsed lease. That wastes work, but only one outcome is stored. */
  async #underLease(task: Task, handler: Handler): Promise<boolean> {
    const lease = join(this.#root, KEYS.folder(task.folder), `lease-${task.index}`);
    const touch = (): Promise<void> => utimes(lease, new Date(), new Date());
    try {
      await writeFile(lease, '', { flag: 'wx' });
    } catch (error) {
      // The batch has been removed.
      if (codeOf(error) === 'ENOENT') return true;
      if (codeOf(error) !== 'EEXIST') throw error;
      const held = await stat(lease).catch(() => undefined);
      if (!held || Math.abs(Date.now() - held.mtimeMs) < this.#leaseMs) return false;
      await touch();
    }
    const heartbeat = setInterval(() => void touch().catch(() => undefined), this.#leaseMs / 4);
    try {
      await handler(task);
      return true;
    } finally {
      clearInterval(heartbeat);
      await rm(lease, { force: true });
    }
  }
}
