/** Gives back what was acquired. A second call does nothing. */
export type Release = () => void;

/** A semaphore may also live in another process. */
export type Semaphore = Pick<WeightedSemaphore, 'size' | 'used' | 'waiting' | 'acquire'>;

interface Waiter {
  weight: number;
  /** The weight of the later, lighter waiters that were let in while this one waited. */
  overtaken: number;
  admit(): void;
}

/**
 * Bounds the sum of what its holders weigh, in bytes or in requests. A waiter that fits may pass one that does not,
 * so small jobs do not wait behind a large one; but only by one `size` in all, so the large one gets its turn.
 */
export class WeightedSemaphore {
  readonly size: number;
  #used = 0;
  readonly #waiters = new Set<Waiter>();

  constructor(size: number) {
    this.size = size;
  }

  get used(): number {
    return this.#used;
  }

  get waiting(): number {
    return this.#waiters.size;
  }

  /** Waits until the weight fits. A weight over the whole size waits until it is alone. */
  async acquire(wanted: number, signal?: AbortSignal): Promise<Release> {
    signal?.throwIfAborted();
    let weight = Math.min(wanted, this.size);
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
      const waiter: Waiter = { weight, overtaken: 0, admit };
      signal?.addEventListener('abort', leave, { once: true });
      this.#waiters.add(waiter);
      this.#admit();
    });
    return () => {
      this.#used -= weight;
      weight = 0;
      this.#admit();
    };
  }

  #admit(): void {
    let blocked: Waiter | undefined;
    for (const waiter of this.#waiters) {
      if (blocked && blocked.overtaken >= this.size) return;
      if (this.#used + waiter.weight > this.size) {
        blocked ??= waiter;
        continue;
      }
      if (blocked) blocked.overtaken += waiter.weight;
      this.#used += waiter.weight;
      this.#waiters.delete(waiter);
      waiter.admit();
    }
  }
}
