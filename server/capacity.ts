import { TexkilnError } from '../core/errors.ts';
import type { Release, Semaphore } from '../engine/runtime/index.ts';
import { collectWhenIdle } from './garbage.ts';
import type { Limiter } from './limiter.ts';

/** Less garbage than this is not worth a pause. */
const COLLECT_BYTES = 128 << 20;

export interface Reservation {
  /** The work has ended, but its result is still in memory. */
  releaseWorker: Release;
  releaseAll: Release;
}

/** Memory and workers. Small jobs have workers of their own, so they never wait for a large job's. */
export class Capacity {
  /** Jobs of this process that hold a worker and their memory. */
  running = 0;
  readonly memory: Semaphore;
  /** Turns to read the headers of an upload that is too small to count against `memory`. */
  readonly planners: Semaphore;
  readonly #semaphores: Limiter['semaphores'];

  constructor({ semaphores }: Limiter) {
    this.memory = semaphores.memory;
    this.planners = semaphores.planners;
    this.#semaphores = semaphores;
  }

  checkFits(what: string, bytes: number): void {
    if (bytes <= this.memory.size) return;
    throw new TexkilnError(
      'over-limit',
      `${what} needs ${bytes} bytes of memory, over the server's whole budget of ${this.memory.size}; ` +
        'send a smaller job, or raise TEXKILN_MEMORY_BUDGET',
    );
  }

  async reserveMemory(bytes: number, signal: AbortSignal): Promise<Release> {
    const release = await this.memory.acquire(bytes, signal);
    if (bytes < COLLECT_BYTES) return release;
    return () => {
      release();
      collectWhenIdle();
    };
  }

  /** A worker comes first: nothing that holds memory waits for anything, so there is no deadlock. */
  async reserve(bytes: number, large: boolean, signal: AbortSignal): Promise<Reservation> {
    const giveBack = await this.#semaphores[large ? 'largeJobs' : 'smallJobs'].acquire(1, signal);
    const releaseMemory = await this.reserveMemory(bytes, signal).catch((error: unknown) => {
      giveBack();
      throw error;
    });
    this.running++;
    let working = true;
    const releaseWorker = (): void => {
      if (working) this.running--;
      working = false;
      giveBack();
    };
    const releaseAll = (): void => {
      releaseWorker();
      releaseMemory();
    };
    return { releaseWorker, releaseAll };
  }
}
