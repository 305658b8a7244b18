import { WeightedSemaphore } from './semaphore.ts';
import { Thread, type TaskTable } from './thread.ts';

/** An idle thread collects no garbage, and WASM memory never shrinks: after a larger task it is replaced. */
const RETIRING_BYTES = 128 << 20;

/** Beside a task this long a new thread costs little, so less working memory is reason enough. */
const LONG_TASK = { ms: 250, retiringBytes: 16 << 20 };

/** Work that is estimated at no more than this is short. */
export const SHORT_SECONDS = 0.05;

export interface Loan {
  /** Stops the thread, and another takes its place. */
  signal?: AbortSignal;
  /** The work ends within a fraction of a second. */
  short?: boolean;
  /** Loans that give the same object queue at most `size` at a time, so that a later job need not wait for them all. */
  job?: object;
  /** What the work takes on the thread, where that is more than it is given and gives back. */
  workingBytes?: number;
}

/**
 * Threads that start when they are needed, and are lent in the order of asking. Long work may hold `size` of them.
 * There is one more, so that short work never waits for the oracle or a compressor.
 */
export class ThreadPool<Tasks extends TaskTable> {
  readonly size: number;
  readonly #forLongWork: WeightedSemaphore;
  readonly #forAnyWork: WeightedSemaphore;
  readonly #forJob = new WeakMap<object, WeightedSemaphore>();
  #idle: Thread<Tasks>[] = [];

  constructor(size: number) {
    this.size = size;
    this.#forLongWork = new WeightedSemaphore(size);
    this.#forAnyWork = new WeightedSemaphore(size + 1);
  }

  /** They go behind the threads that are ready, which are lent first. */
  start(count: number): void {
    while (this.#idle.length + this.#forAnyWork.used < Math.min(count, this.size))
      this.#idle.unshift(new Thread());
  }

  #shareOf(job: object): WeightedSemaphore {
    if (!this.#forJob.has(job)) this.#forJob.set(job, new WeightedSemaphore(this.size));
    return this.#forJob.get(job)!;
  }

  async use<Value>(
    work: (thread: Thread<Tasks>) => Promise<Value>,
    { signal, job, short = false, workingBytes = 0 }: Loan = {},
  ): Promise<Value> {
    const releases: (() => void)[] = [];
    let started = Infinity;
    let thread: Thread<Tasks> | undefined;
    const stop = (): void => void thread?.stop();
    try {
      if (job) releases.push(await this.#shareOf(job).acquire(1, signal));
      if (!short) releases.push(await this.#forLongWork.acquire(1, signal));
      releases.push(await this.#forAnyWork.acquire(1, signal));
      signal?.throwIfAborted();
      this.#idle = this.#idle.filter(({ alive }) => alive);
      thread = this.#idle.pop() ?? new Thread();
      signal?.addEventListener('abort', stop);
      started = performance.now();
      return await work(thread);
    } catch (error) {
      signal?.throwIfAborted();
      throw error;
    } finally {
      signal?.removeEventListener('abort', stop);
      const most = performance.now() - started > LONG_TASK.ms ? LONG_TASK.retiringBytes : RETIRING_BYTES;
      if (thread && (thread.largestTask > RETIRING_BYTES || workingBytes > most)) void thread.stop();
      if (thread?.alive) this.#idle.push(thread);
      for (const release of releases) release();
    }
  }

  /** Stops the idle threads that hold too much. Others start in their place when they are needed. */
  retire(holdsTooMuch: (thread: Thread<Tasks>) => boolean): void {
    for (const thread of this.#idle) if (holdsTooMuch(thread)) void thread.stop();
    this.#idle = this.#idle.filter(({ alive }) => alive);
  }

  /** Call this when no thread is lent. */
  async close(): Promise<void> {
    await Promise.all(this.#idle.splice(0).map((thread) => thread.stop()));
  }
}
