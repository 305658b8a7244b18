import { nextTurn } from '../runtime/next-turn.ts';

/** Times the stages of a job, and stops between them if the job is cancelled. */
export class Stopwatch {
  readonly timings: Record<string, number> = {};
  readonly #signal: AbortSignal | undefined;

  constructor(signal?: AbortSignal) {
    this.#signal = signal;
  }

  async time<Value>(stage: string, work: () => Promise<Value>): Promise<Value> {
    await nextTurn();
    this.#signal?.throwIfAborted();
    const start = performance.now();
    const value = await work();
    this.timings[stage] = Math.round(((this.timings[stage] ?? 0) + performance.now() - start) * 100) / 100;
    this.#signal?.throwIfAborted();
    return value;
  }
}
