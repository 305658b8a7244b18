import { TexkilnError } from '../core/errors.ts';

/** The rest of the queue is kept for small jobs. */
const LARGE_SHARE = 0.75;
const LONGEST_RETRY_SECONDS = 60;

export interface Place {
  /** Throws `busy` if large jobs have all the places that they may. */
  markLarge(): void;
  leave(): void;
}

/** Counts the requests that are uploading or waiting. */
export class Queue {
  length = 0;
  readonly size: number;
  #large = 0;
  /** A moving average of how long jobs waited. */
  #waitSeconds = 0;

  constructor(size: number) {
    this.size = size;
  }

  busy(reason: string): TexkilnError {
    const retryAfter = Math.min(Math.max(Math.ceil(this.#waitSeconds), 1), LONGEST_RETRY_SECONDS);
    return new TexkilnError('busy', `${reason}; try again in ${retryAfter} s`, { data: { retryAfter } });
  }

  noteWait(seconds: number): void {
    this.#waitSeconds += (seconds - this.#waitSeconds) / 8;
  }

  enter(): Place {
    if (this.length >= this.size) throw this.busy(`the queue is full (TEXKILN_QUEUE_SIZE is ${this.size})`);
    this.length++;
    let held: 'small' | 'large' | undefined = 'small';
    return {
      markLarge: () => {
        if (held !== 'small') return;
        if (this.#large >= this.size * LARGE_SHARE)
          throw this.busy(`the queue has no more room for large jobs (TEXKILN_QUEUE_SIZE is ${this.size})`);
        this.#large++;
        held = 'large';
      },
      leave: () => {
        if (held) this.length--;
        if (held === 'large') this.#large--;
        held = undefined;
      },
    };
  }
}
