/** Shared work runs together and exclusive work alone, in the order of asking. */
export class ReadWriteLock {
  /** Settles when the last work that asked to be exclusive has ended. */
  #barrier: Promise<unknown> = Promise.resolve();
  readonly #unfinished = new Set<Promise<unknown>>();

  async shared<Value>(work: () => Promise<Value>): Promise<Value> {
    const running = this.#barrier.then(work);
    this.#unfinished.add(running);
    try {
      return await running;
    } finally {
      this.#unfinished.delete(running);
    }
  }

  exclusive<Value>(work: () => Promise<Value>): Promise<Value> {
    const running = Promise.allSettled([this.#barrier, ...this.#unfinished]).then(work);
    // Without the value, which the barrier would keep alive.
    this.#barrier = Promise.allSettled([running]).then(() => undefined);
    return running;
  }
}
