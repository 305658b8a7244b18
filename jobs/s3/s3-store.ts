import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { mapConcurrently } from '../../engine/runtime/index.ts';
import { CALLS_AT_ONCE, StoreError, type Chunks, type Store } from '../store.ts';
import { elements, S3Client, type S3Settings } from './s3-client.ts';

/** What an upload holds in memory. S3 takes no part under 5 MiB, and some stores want them all of one size. */
const PART_BYTES = 8 << 20;
const IF_ABSENT = { 'If-None-Match': '*' };

/** The storage lacks something that batches need. */
export class UnfitStoreError extends StoreError {}

/** Whole parts, and then the rest. There is always one. */
async function* partsOf(chunks: Chunks): AsyncGenerator<{ body: Uint8Array<ArrayBuffer>; last: boolean }> {
  let held: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    held.push(chunk);
    for (length += chunk.length; length > PART_BYTES; length -= PART_BYTES) {
      const joined = Buffer.concat(held);
      held = [joined.subarray(PART_BYTES)];
      yield { body: joined.subarray(0, PART_BYTES), last: false };
    }
  }
  yield { body: Buffer.concat(held), last: true };
}

/** A store in an S3 bucket, addressed by path. */
export class S3Store implements Store {
  readonly #client: S3Client;
  readonly #prefix: string;
  #checked: Promise<void> | undefined;

  constructor(settings: S3Settings) {
    this.#client = new S3Client(settings);
    this.#prefix = settings.prefix;
  }

  close(): void {
    this.#client.close();
  }

  /** A store that ignores `If-None-Match` would let two processes both win a key. It is asked until it has passed. */
  checkConditionalWrites(): Promise<void> {
    return (this.#checked ??= this.#probe().catch((error: unknown) => {
      this.#checked = undefined;
      throw error;
    }));
  }

  async #probe(): Promise<void> {
    const key = `probe-${randomUUID()}`;
    const call = { headers: IF_ABSENT, body: key, allowed: [412, 501] };
    await this.#client.call('PUT', key, call);
    const { status } = await this.#client.call('PUT', key, call);
    await this.remove(key);
    if (status === 412) return;
    throw new UnfitStoreError(
      'backend-unavailable',
      `the storage for batches does not honour If-None-Match (a second write got ${status}, not 412); upgrade it, or set TEXKILN_S3_ENDPOINT to one with conditional writes`,
    );
  }

  async put(key: string, chunks: Chunks): Promise<void> {
    let uploadId: string | undefined;
    const sent: string[] = [];
    try {
      for await (const { body, last } of partsOf(chunks)) {
        if (last && !uploadId) {
          await this.#client.call('PUT', key, { body });
          return;
        }
        uploadId ??= elements(
          (await this.#client.call('POST', key, { query: { uploads: '' } })).text,
          'UploadId',
        )[0];
        const partNumber = String(sent.length + 1);
        const { headers } = await this.#client.call('PUT', key, { query: { partNumber, uploadId }, body });
        sent.push(`<Part><PartNumber>${partNumber}</PartNumber><ETag>${headers.get('etag')}</ETag></Part>`);
      }
      const body = `<CompleteMultipartUpload>${sent.join('')}</CompleteMultipartUpload>`;
      await this.#client.call('POST', key, { query: { uploadId: uploadId! }, body });
    } catch (error) {
      if (uploadId) await Promise.allSettled([this.#client.call('DELETE', key, { query: { uploadId } })]);
      throw error;
    }
  }

  async create(key: string, body: Uint8Array<ArrayBuffer>): Promise<boolean> {
    await this.checkConditionalWrites();
    const { status, retried } = await this.#client.call('PUT', key, {
      headers: IF_ABSENT,
      body,
      allowed: [412],
    });
    if (status !== 412) return true;
    // The key may have been taken by a try of our own, whose answer was lost.
    const stored = retried && (await this.read(key));
    return stored ? (await buffer(Readable.from(stored))).equals(body) : false;
  }

  async has(key: string): Promise<boolean> {
    return (await this.#client.call('HEAD', key, { allowed: [404] })).status !== 404;
  }

  async read(key: string): Promise<Chunks | undefined> {
    return (await this.#client.call('GET', key, { allowed: ['NoSuchKey'] })).object;
  }

  async #keysUnder(folder: string, options: Record<string, string> = {}): Promise<string[]> {
    const prefix = this.#prefix + folder;
    const query: Record<string, string> = { 'list-type': '2', prefix, ...options };
    const keys: string[] = [];
    do {
      const { text } = await this.#client.call('GET', undefined, { query });
      keys.push(...elements(text, 'Key'), ...elements(text, 'Prefix'));
      [query['continuation-token']] = elements(text, 'NextContinuationToken');
    } while (query['continuation-token']);
    return keys.map((key) => key.slice(prefix.length)).filter(Boolean);
  }

  async list(folder: string): Promise<string[]> {
    return (await this.#keysUnder(folder, { delimiter: '/' })).map((name) => name.replace(/\/$/, ''));
  }

  async remove(key: string): Promise<void> {
    const names = key.endsWith('/') ? await this.#keysUnder(key) : [''];
    await mapConcurrently(names, CALLS_AT_ONCE, (name) =>
      this.#client.call('DELETE', key + name, { allowed: [404] }),
    );
  }
}
