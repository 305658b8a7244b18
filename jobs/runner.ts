import { TexkilnError } from '../core/errors.ts';
import type { Engine, JobPlan } from '../engine/index.ts';
import { checkDeadline, runWithinBudget, shareOfBudget } from '../engine/internal.ts';
import type { Semaphore } from '../engine/runtime/index.ts';
import { MAX_ATTEMPTS, nextAttempt, type Marker } from './attempts.ts';
import { inputBytes, loadFiles, putFile } from './files.ts';
import type { Log, Task } from './queue.ts';
import { endItem, KEYS, readBatch, type Batch, type Ending, type Item } from './records.ts';
import { asDamage, DamageError, isFull, StoreError, type Store } from './store.ts';

const CANCEL_POLL_MS = 1000;
const UNWANTED = new Error('the item has ended elsewhere');

export interface RunnerOptions {
  engine: Engine;
  memory: Semaphore;
  runSeconds: number;
  log: Log;
  /** Hears of each item that this process ends. */
  ended?: (ending: Ending) => void;
}

type Files = Awaited<ReturnType<typeof loadFiles>>;

/** One try at one item. */
interface Attempt {
  batch: Batch;
  item: Item;
  marker: Marker;
  /** After a death it takes the whole budget, so that a second one is its own and takes no other job along. */
  alone: boolean;
  stop: AbortController;
}

function failure({ code, message, data }: TexkilnError): Ending {
  return { status: 'failed', error: { ...data, code, detail: message } };
}

/** Takes items from their stored inputs to their stored outcomes. */
export class Runner {
  readonly #store: Store;
  readonly #options: RunnerOptions;
  readonly #running = new Set<AbortController>();
  #interrupted = false;
  /** Items mostly come batch by batch, and a record may be large. */
  #lastBatch: Batch | undefined;

  constructor(store: Store, options: RunnerOptions) {
    this.#store = store;
    this.#options = options;
  }

  /** Gives up the running items, which do not count as tried. */
  interrupt(): void {
    this.#interrupted = true;
    for (const stop of this.#running) stop.abort();
  }

  /** Rejects only if the item is still to do. */
  async run(task: Task): Promise<void> {
    const { id, folder, index } = task;
    const batch = this.#lastBatch?.folder === folder ? this.#lastBatch : await this.#readBatch(id);
    if (batch?.folder !== folder || !(await this.#isWanted(task))) return;
    this.#lastBatch = batch;

    const { deaths, marker } = await nextAttempt(this.#store, task);
    if (deaths >= MAX_ATTEMPTS) {
      const detail = `its process died ${deaths} times while running it; check the file, or give the process more memory`;
      return this.#end(batch, index, failure(new TexkilnError('internal', detail)));
    }

    const stop = new AbortController();
    const unwatch = this.#watch(task, stop);
    try {
      const attempt = { batch, item: batch.items[index], marker, alone: deaths > 0, stop };
      await this.#end(batch, index, await this.#attempt(attempt).catch((error) => this.#judge(task, error)));
    } catch (error) {
      await marker.giveUp();
      if (error !== UNWANTED) throw error;
    } finally {
      unwatch();
    }
    // A batch that was removed meanwhile would keep what this attempt wrote.
    if (await this.#store.has(KEYS.input(folder, 0))) return;
    if ((await this.#readBatch(id))?.folder !== folder) await this.#store.remove(KEYS.folder(folder));
  }

  /** A damaged batch has no work to give. The sweep reports it. */
  async #readBatch(id: string): Promise<Batch | undefined> {
    const batch = await readBatch(this.#store, id).catch(asDamage);
    return batch instanceof DamageError ? undefined : batch;
  }

  async #isWanted({ id, folder, index }: Task): Promise<boolean> {
    return (await this.#store.has(KEYS.batch(id))) && !(await this.#store.has(KEYS.outcome(folder, index)));
  }

  /** A cancellation may come through any process, so the store is asked. */
  #watch(task: Task, stop: AbortController): () => void {
    if (this.#interrupted) stop.abort();
    this.#running.add(stop);
    const check = async (): Promise<void> => {
      if (!(await this.#isWanted(task).catch(() => true))) stop.abort(UNWANTED);
      else if (this.#running.has(stop)) timer.refresh();
    };
    const timer = setTimeout(() => void check(), CANCEL_POLL_MS);
    return () => {
      clearTimeout(timer);
      this.#running.delete(stop);
    };
  }

  /** Throws again what is not the item's own fault. */
  #judge({ id, index }: Task, error: unknown): Ending {
    if (error === UNWANTED || this.#interrupted) throw error;
    if (error instanceof StoreError && error.code !== 'storage-full') throw error;
    if (error instanceof TexkilnError) return failure(error);
    this.#options.log.error({ err: error, batch: id, item: index }, 'an item failed');
    return failure(
      new TexkilnError('internal', `the server failed; its log has the cause under batch ${id}`),
    );
  }

  #checkFits(bytes: number): void {
    const budget = this.#options.memory.size;
    if (bytes <= budget) return;
    throw new TexkilnError(
      'over-limit',
      `the item needs ${bytes} bytes of memory, over the whole budget of ${budget}; raise TEXKILN_MEMORY_BUDGET`,
    );
  }

  async #attempt(attempt: Attempt): Promise<Ending> {
    const { batch, item, marker, alone, stop } = attempt;
    const { engine, memory, runSeconds } = this.#options;
    const load = async (): Promise<Files> => {
      await marker.put();
      return loadFiles(this.#store, batch, item, stop.signal);
    };
    const releaseAll = alone ? await memory.acquire(memory.size, stop.signal) : undefined;
    return runWithinBudget({
      files: { byteLength: inputBytes(batch, item), load },
      reserve: async (wanted, plan) => {
        const bytes = shareOfBudget(wanted, memory.size, plan);
        this.#checkFits(bytes);
        if (plan) await checkDeadline(engine, plan, runSeconds);
        return alone ? () => undefined : memory.acquire(bytes, stop.signal);
      },
      plan: ({ inputs, parts }) => engine.plan(batch.jobs[item.job], inputs, { parts }),
      run: (files, plan) => this.#compute(attempt, files, plan),
    }).finally(releaseAll);
  }

  async #compute(
    { batch, item, stop }: Attempt,
    { inputs, parts }: Files,
    { exact }: JobPlan,
  ): Promise<Ending> {
    const { engine, runSeconds } = this.#options;
    const late = `the item ran for over ${runSeconds} s; send a smaller one, or raise TEXKILN_RUN_SECONDS`;
    const timer = setTimeout(() => stop.abort(new TexkilnError('timeout', late)), runSeconds * 1000);
    const result = await engine
      .run(batch.jobs[item.job], inputs, { parts, signal: stop.signal })
      .finally(() => clearTimeout(timer));
    try {
      const { contentType, report } = result;
      const key = KEYS.newResult(batch.folder);
      const contents = await putFile(this.#store, key, result.chunks());
      // A damaged result is made again, perhaps on a backend that gives other bytes.
      const etag = exact ? await result.key() : contents.digest;
      return { status: 'succeeded', result: { key, contentType, ...contents, etag }, report };
    } finally {
      result.release();
    }
  }

  async #end(batch: Batch, index: number, ending: Ending): Promise<void> {
    const { id, folder } = batch;
    const key = ending.status === 'succeeded' ? ending.result.key : undefined;
    try {
      if (await endItem(this.#store, folder, index, ending)) {
        this.#options.log.info({ batch: id, item: index, status: ending.status }, 'item finished');
        this.#options.ended?.(ending);
        return;
      }
    } catch (error) {
      if (!key || !isFull(error)) throw error;
      await this.#store.remove(key);
      return this.#end(batch, index, failure(error));
    }
    if (key) await this.#store.remove(key);
  }
}
