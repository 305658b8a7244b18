import type { Limits } from '../core/limits.ts';
import type { Engine } from '../engine/index.ts';
import type { Threads } from '../engine/internal.ts';
import type { Semaphore } from '../engine/runtime/index.ts';

export interface BudgetedEngine {
  engine: Engine;
  /** The engine's own pool. */
  threads: Threads;
  limits: Limits;
  /** Bytes for all jobs in flight. */
  memory: Semaphore;
}

/** Opens the engine when a target first needs it: loading it takes longer than a build with nothing to do. */
export class LazyEngine {
  readonly #open: () => Promise<BudgetedEngine>;
  #opened: Promise<BudgetedEngine> | undefined;

  constructor(open: () => Promise<BudgetedEngine>) {
    this.#open = open;
  }

  open(): Promise<BudgetedEngine> {
    return (this.#opened ??= this.#open());
  }

  /** A failure to open is the whole build's, not that of the file which met it first. */
  async throwIfBroken(): Promise<void> {
    await this.#opened;
  }

  async close(): Promise<void> {
    const opened = await this.#opened?.catch(() => undefined);
    await opened?.engine.close();
  }
}
