import { totalmem } from 'node:os';

/** The machine's memory, or the cgroup's limit where that is lower. */
export function usableMemory(): number {
  // Where there is no limit, runtimes answer 0, undefined or 2^64.
  return Math.min(totalmem(), process.constrainedMemory?.() || Infinity);
}

export function defaultMemoryBudget(): number {
  return Math.floor(usableMemory() / 2);
}

export type Budget = Pick<MemoryBudget, 'bytes' | 'used' | 'waiting' | 'reserve'>;

interface Waiter {
  bytes: number;
  /** Bytes that later, smaller jobs have been let in with while this one waited. */
  overtaken: number;
  admit(): void;
}

/**
 * Bytes that jobs in flight may hold together. A job that fits may pass one that does not, so small jobs do
 * not wait behind a large one; but only by one budget's worth, so the large one gets its turn.
 */
export class MemoryBudget {
  readonly bytes: number;
  #used = 0;
  readonly #waiters = new Set<Waiter>();

  constructor(bytes: number) {
    this.bytes = bytes;
  }

  get used(): number {
    return this.#used;
  }

  get waiting(): number {
    return this.#waiters.size;
  }

  /** Waits for room, and returns the function that gives it back. A job over the whole budget runs alone. */
  async reserve(wanted: number, signal?: AbortSignal): Promise<() => void> {
    signal?.throwIfAborted();
    let bytes = Math.min(wanted, this.bytes);
    await new Promise<void>((resolve, reject) => {
      const leave = (): void => {
        this.#waiters.delete(waiter);
        reject(signal?.reason);
        this.#admit();
      };
      const admit = (): void => {
        signal?.removeEventListener('abort', leave);
        resolve();
      };
      const waiter: Waiter = { bytes, overtaken: 0, admit };
      signal?.addEventListener('abort', leave, { once: true });
      this.#waiters.add(waiter);
      this.#admit();
    });
    return () => {
      this.#used -= bytes;
      bytes = 0;
      this.#admit();
    };
  }

  #admit(): void {
    let blocked: Waiter | undefined;
    for (const waiter of this.#waiters) {
      if (blocked && blocked.overtaken >= this.bytes) return;
      if (this.#used + waiter.bytes > this.bytes) {
        blocked ??= waiter;
        continue;
      }
      if (blocked) blocked.overtaken += waiter.bytes;
      this.#used += waiter.bytes;
      this.#waiters.delete(waiter);
      waiter.admit();
    }
  }
}
