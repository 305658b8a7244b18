import { TexkilnError } from '../core/errors.ts';
import type { Release } from '../engine/runtime/index.ts';
import type { Limiter } from './limiter.ts';

const LONGEST_RETRY_SECONDS = 60;

export interface QueueSlot {
  /** Throws `busy` if large jobs have all the slots that they may. Call it before `leave`, and wait for it. */
  markLarge(): Promise<void>;
  leave(): void;
}

/** Counts the requests that are uploading or waiting. */
export class Queue {
  /** Those of this process. */
  length = 0;
  readonly size: number;
  readonly #limiter: Limiter;
  /** A moving average of how long jobs waited. */
  #waitSeconds = 0;

  constructor(limiter: Limiter) {
    this.#limiter = limiter;
    this.size = limiter.semaphores.queueSlots.size;
  }

  busy(reason: string): TexkilnError {
    const retryAfter = Math.min(Math.max(Math.ceil(this.#waitSeconds), 1), LONGEST_RETRY_SECONDS);
    return new TexkilnError('busy', `${reason}; try again in ${retryAfter} s`, { data: { retryAfter } });
  }

  noteWait(seconds: number): void {
    this.#waitSeconds += (seconds - this.#waitSeconds) / 8;
  }

  async enter(): Promise<QueueSlot> {
    let releaseSlot = await this.#limiter.tryAcquire('queueSlots');
    if (!releaseSlot) throw this.busy(`the queue is full (TEXKILN_QUEUE_SIZE is ${this.size})`);
    this.length++;
    let releaseLargeSlot: Release | undefined;
    return {
      markLarge: async () => {
        releaseLargeSlot ??= await this.#limiter.tryAcquire('largeQueueSlots');
        if (!releaseLargeSlot)
          throw this.busy(`the queue has no more room for large jobs (TEXKILN_QUEUE_SIZE is ${this.size})`);
      },
      leave: () => {
        if (releaseSlot) this.length--;
        releaseSlot?.();
        releaseLargeSlot?.();
        releaseSlot = undefined;
      },
    };
  }
}
