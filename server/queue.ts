import { TexkilnError } from '../core/errors.ts';
import type { Ledger } from './ledger.ts';

const LONGEST_RETRY_SECONDS = 60;

export interface Place {
  /** Throws `busy` if large jobs have all the places that they may. Call it before `leave`, and wait for it. */
  markLarge(): Promise<void>;
  leave(): void;
}

/** Counts the requests that are uploading or waiting. */
export class Queue {
  /** Those of this process. */
  length = 0;
  readonly size: number;
  readonly #ledger: Ledger;
  /** A moving average of how long jobs waited. */
  #waitSeconds = 0;

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
    this.size = ledger.budgets.places.bytes;
  }

  busy(reason: string): TexkilnError {
    const retryAfter = Math.min(Math.max(Math.ceil(this.#waitSeconds), 1), LONGEST_RETRY_SECONDS);
    return new TexkilnError('busy', `${reason}; try again in ${retryAfter} s`, { data: { retryAfter } });
  }

  noteWait(seconds: number): void {
    this.#waitSeconds += (seconds - this.#waitSeconds) / 8;
  }

  async enter(): Promise<Place> {
    let freePlace = await this.#ledger.take('places');
    if (!freePlace) throw this.busy(`the queue is full (TEXKILN_QUEUE_SIZE is ${this.size})`);
    this.length++;
    let freeLargePlace: (() => void) | undefined;
    return {
      markLarge: async () => {
        freeLargePlace ??= await this.#ledger.take('largePlaces');
        if (!freeLargePlace)
          throw this.busy(`the queue has no more room for large jobs (TEXKILN_QUEUE_SIZE is ${this.size})`);
      },
      leave: () => {
        if (freePlace) this.length--;
        freePlace?.();
        freeLargePlace?.();
        freePlace = undefined;
      },
    };
  }
}
