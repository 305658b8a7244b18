// One job's work for the oracle, shared among the threads.

import type { Image } from '../../../core/texture.ts';
import { BAND_COST } from '../../../oracle/bands.ts';
import type * as Work from '../../../oracle/work.ts';
import { unwrittenImage } from '../../backends/images.ts';
import type { OracleCall, Threads } from '../../backends/tasks.ts';
import { copyInPieces } from '../../runtime/copies.ts';
import { buffersOf } from '../../runtime/thread.ts';

/** A thread's first band costs it about this much more, to load and compile the oracle. So each is given at least that. */
const THREAD_COST = 2 * BAND_COST;

interface Waiting {
  call: OracleCall;
  cost: number;
  resolve(value: unknown): void;
  reject(reason: unknown): void;
}

function isImage(value: object): value is Image {
  return 'data' in value && value.data instanceof Uint8Array;
}

/** An argument with a copy of each image that it is or holds. A view would be sent with all the memory behind it. */
async function withCopies(value: unknown, copies: Uint8Array[]): Promise<unknown> {
  if (typeof value !== 'object' || value === null) return value;
  if (isImage(value)) {
    const { data } = unwrittenImage({ format: 'r8uint', width: value.data.length, height: 1 });
    copies.push(await copyInPieces(value.data, data));
    return { ...value, data };
  }
  if (Array.isArray(value)) {
    const items: unknown[] = [];
    for (const item of value) items.push(await withCopies(item, copies));
    return items;
  }
  if (!('blocks' in value && 'input' in value)) return value;
  return {
    ...value,
    input: await withCopies(value.input, copies),
    blocks: await withCopies(value.blocks, copies),
  };
}

/** Calls wait here and not in the pool, where every later job would have to wait behind them. Small ones go together. */
export class OracleQueue {
  readonly threads: Threads;
  readonly signal: AbortSignal | undefined;
  readonly #waiting: Waiting[] = [];
  readonly #serving = new Set<Promise<void>>();
  #totalCost = 0;
  #stopped: { reason: unknown } | undefined;

  constructor(threads: Threads, signal?: AbortSignal) {
    this.threads = threads;
    this.signal = signal;
  }

  /** `cost` is in the unit of `BAND_COST`. */
  call<Name extends keyof typeof Work>(
    cost: number,
    name: Name,
    ...args: Parameters<(typeof Work)[Name]>
  ): Promise<ReturnType<(typeof Work)[Name]>> {
    return new Promise((resolve, reject) => {
      if (this.#stopped) return reject(this.#stopped.reason);
      this.#waiting.push({ call: [name, ...args], cost, resolve, reject });
      this.#totalCost += cost;
      // Once the calls that are made with this one are waiting too.
      queueMicrotask(() => this.#dispatch());
    });
  }

  #dispatch(): void {
    const threads = Math.min(this.threads.size, 1 + Math.floor(this.#totalCost / THREAD_COST));
    while (this.#waiting.length > 0 && this.#serving.size < threads) {
      let cost = 0;
      const last = this.#waiting.findIndex((next) => (cost += next.cost) >= BAND_COST / 4);
      const serving = this.#serve(this.#waiting.splice(0, last < 0 ? Infinity : last + 1)).finally(() => {
        this.#serving.delete(serving);
        this.#dispatch();
      });
      this.#serving.add(serving);
    }
  }

  async #serve(batch: Waiting[]): Promise<void> {
    try {
      const values = await this.threads.use(
        async (thread) => {
          const copies: Uint8Array[] = [];
          const calls = (await withCopies(
            batch.map(({ call }) => call),
            copies,
          )) as OracleCall[];
          return thread.call('consult', [calls, copies], buffersOf(copies));
        },
        { signal: this.signal, short: batch.reduce((sum, { cost }) => sum + cost, 0) <= 2 * BAND_COST },
      );
      for (const [index, waiting] of batch.entries()) waiting.resolve(values[index]);
    } catch (reason) {
      this.#waiting.push(...batch);
      this.#stop(reason);
    }
  }

  #stop(reason: unknown): void {
    this.#stopped ??= { reason };
    for (const waiting of this.#waiting.splice(0)) waiting.reject(this.#stopped.reason);
  }

  /** Drops the calls that still wait. It settles when no thread is lent to it. */
  async close(): Promise<void> {
    this.#stop(new Error('the verification has ended'));
    await Promise.all(this.#serving);
  }
}

export async function withOracle<Value>(
  threads: Threads,
  signal: AbortSignal | undefined,
  work: (queue: OracleQueue) => Promise<Value>,
): Promise<Value> {
  const queue = new OracleQueue(threads, signal);
  try {
    return await work(queue);
  } finally {
    await queue.close();
  }
}
