import { TexkilnError } from '../core/errors.ts';
import type { Budget } from '../engine/runtime/index.ts';
import { collectWhenIdle } from './garbage.ts';
import type { Ledger } from './ledger.ts';

/** About a 1600² RGBA8 chain. */
export const LARGE_JOB_BYTES = 16 << 20;
/** Less garbage than this is not worth a pause. */
const COLLECT_BYTES = 128 << 20;

export interface Room {
  /** The work has ended, but its result is still in memory. */
  freeWorker(): void;
  freeAll(): void;
}

/** Memory and workers. Small jobs have workers of their own, so they never wait for a large job's. */
export class Capacity {
  readonly memory: Budget;
  readonly #budgets: Ledger['budgets'];
  #running = 0;

  constructor({ budgets }: Ledger) {
    this.memory = budgets.memory;
    this.#budgets = budgets;
  }

  get running(): number {
    return this.#running;
  }

  checkFits(what: string, bytes: number): void {
    if (bytes <= this.memory.bytes) return;
    throw new TexkilnError(
      'over-limit',
      `${what} needs ${bytes} bytes of memory, over the server's whole budget of ${this.memory.bytes}; ` +
        'send a smaller job, or raise TEXKILN_MEMORY_BUDGET',
    );
  }

  /** A turn to read the headers of an upload that is in memory already. */
  plan(signal: AbortSignal): Promise<() => void> {
    return this.#budgets.planners.reserve(1, signal);
  }

  /** Memory alone. */
  async reserve(bytes: number, signal: AbortSignal): Promise<() => void> {
    const release = await this.memory.reserve(bytes, signal);
    if (bytes < COLLECT_BYTES) return release;
    return () => {
      release();
      collectWhenIdle();
    };
  }

  /** A worker comes first: nothing that holds memory waits for anything, so there is no deadlock. */
  async enter(bytes: number, signal: AbortSignal): Promise<Room> {
    const giveBack = await this.#budgets[bytes > LARGE_JOB_BYTES ? 'largeJobs' : 'smallJobs'].reserve(
      1,
      signal,
    );
    const freeMemory = await this.reserve(bytes, signal).catch((error: unknown) => {
      giveBack();
      throw error;
    });
    this.#running++;
    let working = true;
    const freeWorker = (): void => {
      if (working) this.#running--;
      working = false;
      giveBack();
    };
    const freeAll = (): void => {
      freeWorker();
      freeMemory();
    };
    return { freeWorker, freeAll };
  }
}
