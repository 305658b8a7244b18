import { randomUUID } from 'node:crypto';
import { TexkilnError } from '../core/errors.ts';
import { putFile } from './files.ts';
import { resolveItems, type FormFile } from './items.ts';
import { digestOf } from './record-format.ts';
import { KEYS, newFolder, type Batch, type Contents } from './records.ts';
import type { Spec } from './spec.ts';
import { CALLS_AT_ONCE, type Store } from './store.ts';

export const ID_PATTERN = /^[\da-f]{32}$/;
/** Of files that have arrived and are not yet stored. The store may be holding them in memory. */
const PENDING_BYTES = 4 << 20;

/** The files of a batch that has not been accepted yet. */
export class BatchUpload {
  readonly files: FormFile[] = [];
  readonly #store: Store;
  readonly #folder = newFolder();
  readonly #writes = new Set<Promise<unknown>>();
  #pendingBytes = 0;
  #failure: Error | undefined;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Returns when the next file may come. Small files are stored side by side, so `stored` must follow the last. */
  async addFile(field: string, name: string | undefined, chunks: AsyncIterable<Uint8Array>): Promise<void> {
    if (this.#failure) throw this.#failure;
    const key = KEYS.input(this.#folder, this.files.length);
    await new Promise<void>((resolve) => {
      let pending = 0;
      const taken = (contents: Contents): void => {
        this.files.push({ field, name, ...contents });
        pending = contents.byteLength;
        this.#pendingBytes += pending;
        resolve();
      };
      const write = putFile(this.#store, key, chunks, taken)
        .catch((error: Error) => (this.#failure ??= error))
        .finally(() => {
          this.#pendingBytes -= pending;
          this.#writes.delete(write);
          resolve();
        });
      this.#writes.add(write);
    });
    while (this.#writes.size >= CALLS_AT_ONCE || this.#pendingBytes > PENDING_BYTES)
      await Promise.race(this.#writes);
    if (this.#failure) throw this.#failure;
  }

  async stored(): Promise<void> {
    await Promise.all(this.#writes);
    if (this.#failure) throw this.#failure;
    // The queue and the runner take a folder without a first input for that of a batch which was removed.
    if (this.files.length === 0) await this.#store.put(KEYS.input(this.#folder, 0), [new Uint8Array(1)]);
  }

  /** With an idempotency key the id follows from it, so that duplicates race for one record. */
  draft(spec: Spec, owner: string, idempotencyKey: string | undefined, ttlSeconds: number): Batch {
    const { jobs, items } = resolveItems(spec, this.files);
    const sortedJobs = jobs.map((job) => Object.entries(job).toSorted(([a], [b]) => (a < b ? -1 : 1)));
    return {
      id: digestOf([owner, idempotencyKey ?? randomUUID()]).slice(0, 32),
      owner,
      folder: this.#folder,
      fingerprint: digestOf([sortedJobs, items, this.files]),
      createdAt: new Date().toISOString(),
      ttlSeconds,
      files: this.files.map(({ name, byteLength, digest }) => ({ name, byteLength, digest })),
      jobs,
      items,
    };
  }

  async discard(): Promise<void> {
    this.#failure ??= new TexkilnError('bad-request', 'the upload was given up');
    await Promise.all(this.#writes);
    await this.#store.remove(KEYS.folder(this.#folder));
  }
}
