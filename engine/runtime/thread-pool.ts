import { MemoryBudget } from './memory-budget.ts';
import { Thread, type TaskTable } from './thread.ts';

/** An idle thread collects no garbage, and WASM memory never shrinks: after a larger task it is replaced. */
const RETIRING_BYTES = 128 << 20;

const spares: Thread<TaskTable>[] = [];

/** Starts threads for the pool to take later. One takes as long to start as the engine takes to load. */
export function startSpareThreads(count: number): void {
  while (spares.length < count) spares.push(new Thread());
}

export interface Loan {
  /** Stops the thread, and another takes its place. */
  signal?: AbortSignal;
  /** The work ends within a fraction of a second. */
  short?: boolean;
}

/**
 * Threads that start when they are needed, and are lent in the order of asking. Long work may hold `size` of them.
 * There is one more, so that short work never waits for the oracle or a compressor.
 */
export class ThreadPool<Tasks extends TaskTable> {
  readonly size: number;
  readonly #forLongWork: MemoryBudget;
  readonly #forAnyWork: MemoryBudget;
  #idle: Thread<Tasks>[] = [];

  constructor(size: number) {
    this.size = size;
    this.#forLongWork = new MemoryBudget(size);
    this.#forAnyWork = new MemoryBudget(size + 1);
  }

  /** They go behind the threads that are ready, which are lent first. */
  start(count: number): void {
    while (this.#idle.length + this.#forAnyWork.used < Math.min(count, this.size))
      this.#idle.unshift(this.#newThread());
  }

  async use<Value>(
    work: (thread: Thread<Tasks>) => Promise<Value>,
    { signal, short = false }: Loan = {},
  ): Promise<Value> {
    const releases: (() => void)[] = [];
    let thread: Thread<Tasks> | undefined;
    const stop = (): void => void thread?.stop();
    try {
      if (!short) releases.push(await this.#forLongWork.reserve(1, signal));
      releases.push(await this.#forAnyWork.reserve(1, signal));
      signal?.throwIfAborted();
      this.#idle = this.#idle.filter(({ alive }) => alive);
      thread = this.#idle.pop() ?? this.#newThread();
      signal?.addEventListener('abort', stop);
      return await work(thread);
    } catch (error) {
      signal?.throwIfAborted();
      throw error;
    } finally {
      signal?.removeEventListener('abort', stop);
      if (thread && thread.largestTask > RETIRING_BYTES) void thread.stop();
      if (thread?.alive) this.#idle.push(thread);
      for (const release of releases) release();
    }
  }

  #newThread(): Thread<Tasks> {
    const spare = spares.shift() as Thread<Tasks> | undefined;
    return spare?.alive ? spare : new Thread();
  }

  /** Call this when no thread is lent. */
  async close(): Promise<void> {
    await Promise.all(this.#idle.splice(0).map((thread) => thread.stop()));
  }
}
