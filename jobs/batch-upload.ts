import { createHash, randomUUID } from 'node:crypto';
import { TexkilnError } from '../core/errors.ts';
import { KEYS, newFolder, type Batch } from './records.ts';
import { resolveItems, type FormFile, type Spec } from './spec.ts';
import type { Store } from './store.ts';

export const ID_PATTERN = /^[\da-f]{32}$/;

function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}

/** The files of a batch that has not been accepted yet. */
export class BatchUpload {
  readonly files: (FormFile & { digest: string })[] = [];
  readonly #store: Store;
  readonly #folder = newFolder();
  #writing: Promise<void> | undefined;
  #discarded = false;

  constructor(store: Store) {
    this.#store = store;
  }

  async addFile(field: string, name: string | undefined, chunks: AsyncIterable<Uint8Array>): Promise<void> {
    if (this.#discarded) throw new TexkilnError('bad-request', 'the upload was given up');
    const hash = createHash('sha256');
    let byteLength = 0;
    async function* measured(): AsyncGenerator<Uint8Array> {
      for await (const chunk of chunks) {
        hash.update(chunk);
        byteLength += chunk.length;
        yield chunk;
      }
    }
    this.#writing = this.#store.put(KEYS.input(this.#folder, this.files.length), measured());
    await this.#writing;
    this.files.push({ field, name, byteLength, digest: hash.digest('hex') });
  }

  /** With an idempotency key the id follows from it, so that duplicates race for one record. */
  draft(spec: Spec, owner: string, idempotencyKey: string | undefined, ttlSeconds: number): Batch {
    const { jobs, items } = resolveItems(spec, this.files);
    const sortedJobs = jobs.map((job) => Object.entries(job).toSorted(([a], [b]) => (a < b ? -1 : 1)));
    return {
      id: digest([owner, idempotencyKey ?? randomUUID()]).slice(0, 32),
      owner,
      folder: this.#folder,
      fingerprint: digest([sortedJobs, items, this.files]),
      createdAt: new Date().toISOString(),
      ttlSeconds,
      files: this.files.map(({ name, byteLength }) => ({ name, byteLength })),
      jobs,
      items,
    };
  }

  async discard(): Promise<void> {
    this.#discarded = true;
    await Promise.allSettled([this.#writing]);
    await this.#store.remove(KEYS.folder(this.#folder));
  }
}
