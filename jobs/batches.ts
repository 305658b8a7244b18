import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { TexkilnError } from '../core/errors.ts';
import { mapConcurrently } from '../engine/runtime/index.ts';
import { ID_PATTERN } from './batch-upload.ts';
import { openResult } from './files.ts';
import type { Log, QueueProducer, Task } from './queue.ts';
import {
  addToIndex,
  createBatch,
  endItem,
  findEntry,
  KEYS,
  readBatch,
  readOutcome,
  unfinishedItems,
} from './records.ts';
import type { Batch, IndexEntry, Outcome, StoredResult } from './records.ts';
import { hasExpired } from './status.ts';
import { clearAttempts } from './attempts.ts';
import { asDamage, CALLS_AT_ONCE, DamageError, isFull, type Chunks, type Store } from './store.ts';

const CLAIM_TRIES = 20;
const CLAIM_PAUSE_MS = 100;
/** How long a process that died while removing a batch keeps others from doing it. */
const REMOVAL_MS = 60_000;

function notFound(id: string): TexkilnError {
  return new TexkilnError(
    'not-found',
    `there is no batch ${JSON.stringify(id)} for this client; it may have expired or been deleted`,
  );
}

/** The life of a batch, from acceptance to removal. */
export class Batches {
  readonly store: Store;
  readonly #queue: QueueProducer;
  readonly #log: Log;

  constructor(store: Store, queue: QueueProducer, log: Log) {
    this.store = store;
    this.#queue = queue;
    this.#log = log;
  }

  /** Returns the draft once it is safe in the store, or the batch that the same request made before. */
  async accept(draft: Batch): Promise<Batch> {
    const batch = await this.#claim(draft).catch(async (error: unknown) => {
      // After any other fault the record may have been stored after all, and would need its files.
      if (isFull(error)) await this.#removeFiles(draft);
      throw error;
    });
    if (batch?.folder === draft.folder) {
      await addToIndex(this.store, draft).catch((err: unknown) =>
        this.#log.error({ err, batch: draft.id }, 'the index will get this batch later'),
      );
      this.enqueue(draft, [...draft.items.keys()]);
      return draft;
    }
    await this.#removeFiles(draft);
    if (!batch)
      throw new TexkilnError('busy', "this Idempotency-Key's old batch is being removed; try again");
    if (batch.fingerprint === draft.fingerprint) return batch;
    throw new TexkilnError(
      'conflict',
      `this Idempotency-Key was used for batch ${batch.id}, with other files or another spec; use a new key`,
    );
  }

  async #claim(draft: Batch): Promise<Batch | undefined> {
    for (let n = 0; n < CLAIM_TRIES; n++) {
      if (await createBatch(this.store, draft)) return draft;
      const earlier = await readBatch(this.store, draft.id);
      if (earlier && !(await hasExpired(this.store, earlier))) return earlier;
      if (earlier) await this.remove(earlier);
      await sleep(CLAIM_PAUSE_MS);
    }
    return undefined;
  }

  /** Nobody waits for the queue: what it misses, the next sweep gives it again. */
  enqueue({ id, folder }: Batch, indices: number[]): void {
    this.addTasks(indices.map((index) => ({ id, folder, index })));
  }

  /** The tasks are those of one batch. */
  addTasks(tasks: Task[]): void {
    this.#queue
      .add(tasks)
      .catch((err: unknown) =>
        this.#log.error({ err, batch: tasks[0].id }, 'the queue will get this batch later'),
      );
  }

  /** Another client's batch is as absent as one that never was. */
  async find(owner: string, id: string): Promise<Batch> {
    const batch = ID_PATTERN.test(id) ? await readBatch(this.store, id).catch(asDamage) : undefined;
    if (batch instanceof DamageError) {
      // Where not even the index knows its owner, the id must do.
      const entry = await findEntry(this.store, id);
      throw entry && entry.owner !== owner ? notFound(id) : batch;
    }
    if (batch?.owner === owner && !(await hasExpired(this.store, batch))) return batch;
    throw notFound(id);
  }

  async result(batch: Batch, name: string): Promise<Extract<Outcome, { status: 'succeeded' }>> {
    const index = batch.items.findIndex((item) => item.name === name);
    const [item, where] = [JSON.stringify(name), `/v1/jobs/${batch.id}`];
    if (index < 0) throw new TexkilnError('not-found', `the batch has no item ${item}; ${where} lists them`);
    const outcome = await readOutcome(this.store, batch, index);
    if (!outcome) throw new TexkilnError('conflict', `${item} is not finished; poll ${where} until it is`);
    if (outcome.status === 'succeeded') return outcome;
    const fate = outcome.status === 'failed' ? `failed: ${outcome.error.detail}` : 'was cancelled';
    throw new TexkilnError('conflict', `${item} has no result, since it ${fate}`);
  }

  /** The bytes of a result, checked. If they are damaged, the item runs again. */
  async download(batch: Batch, name: string, result: StoredResult, signal: AbortSignal): Promise<Chunks> {
    const chunks = await openResult(this.store, result, signal).catch(asDamage);
    if (!(chunks instanceof DamageError)) return chunks;
    const index = batch.items.findIndex((item) => item.name === name);
    const outcome = await readOutcome(this.store, batch, index);
    // Another download may have found the damage first.
    if (outcome?.status === 'succeeded' && outcome.result.key === result.key) {
      this.#log.error({ err: chunks, batch: batch.id, item: index }, 'an item will run again');
      await clearAttempts(this.store, batch.folder, index);
      await this.store.remove(KEYS.outcome(batch.folder, index));
      this.enqueue(batch, [index]);
      await this.store.remove(result.key);
    }
    const remedy = `poll /v1/jobs/${batch.id} until it has finished`;
    throw new TexkilnError('conflict', `${chunks.message}, so ${JSON.stringify(name)} runs again; ${remedy}`);
  }

  /**
   * Cancels what is unfinished, and returns the batch. If nothing is, or the store is too full to note it, or the
   * batch cannot be read, removes it.
   */
  async cancelOrRemove(owner: string, id: string): Promise<Batch | undefined> {
    const batch = await this.find(owner, id).catch(asDamage);
    if (batch instanceof DamageError) {
      const entry = await findEntry(this.store, id);
      await this.store.remove(KEYS.batch(id));
      // Without an entry its folder is unknown, and a sweep finds it abandoned.
      if (entry) await this.#removeRest(entry);
      return undefined;
    }
    const unfinished = await unfinishedItems(this.store, batch);
    try {
      await mapConcurrently(unfinished, CALLS_AT_ONCE, (index) =>
        endItem(this.store, batch.folder, index, { status: 'cancelled' }),
      );
      if (unfinished.length > 0) return batch;
    } catch (error) {
      if (!isFull(error)) throw error;
    }
    await this.remove(batch);
    return undefined;
  }

  /** One process at a time, or a slow one could remove the record of a new batch with the same id. */
  async remove(batch: Batch): Promise<void> {
    const lock = `${KEYS.folder(batch.folder)}removal-${Math.floor(Date.now() / REMOVAL_MS)}`;
    const mine = await this.store
      .create(lock, new TextEncoder().encode(randomUUID()))
      .catch((error: unknown) => {
        if (isFull(error)) return true;
        throw error;
      });
    if (!mine) return;
    const current = await readBatch(this.store, batch.id);
    if (current?.folder === batch.folder) await this.store.remove(KEYS.batch(batch.id));
    await this.#removeRest(batch);
  }

  async #removeRest(entry: IndexEntry): Promise<void> {
    await this.store.remove(KEYS.entry(entry));
    await this.#removeFiles(entry);
  }

  #removeFiles({ folder }: IndexEntry): Promise<void> {
    return this.store.remove(KEYS.folder(folder));
  }
}
