import { AwsClient } from 'aws4fetch';
import { mapConcurrently } from '../engine/runtime/index.ts';
import { CALLS_AT_ONCE, StoreError, type Chunks, type Store } from './store.ts';

/** What an upload holds in memory. S3 takes no part under 5 MiB, and some stores want them all of one size. */
const PART_BYTES = 8 << 20;
const RETRIES = 3;

export interface S3Settings {
  endpoint: string;
  bucket: string;
  /** Empty, or ends in a slash. */
  prefix: string;
  region: string;
  accessKeyId: string;
  secretAccessKey: string;
}

interface Call {
  query?: Record<string, string>;
  headers?: Record<string, string>;
  body?: Uint8Array<ArrayBuffer> | string;
}

interface Reply {
  status: number;
  headers: Headers;
  text: string;
}

/** Enough XML for replies that hold only our own keys and the store's tokens. */
function elements(xml: string, name: string): string[] {
  const matches = xml.matchAll(new RegExp(`<${name}>([^<]*)</${name}>`, 'g'));
  return [...matches].map(([, text]) => text.replaceAll('&amp;', '&'));
}

function unreachable(cause: unknown): never {
  const message = 'the storage for batches does not answer; try again, or check TEXKILN_S3_ENDPOINT';
  throw new StoreError('backend-unavailable', message, { cause });
}

function refused({ status, text }: Pick<Reply, 'status' | 'text'>): never {
  const [code = 'no code'] = elements(text, 'Code');
  if (status === 507 || /quota|storagefull/i.test(code))
    throw new StoreError(
      'storage-full',
      `the bucket is full (${code}); delete batches, or give it more room`,
    );
  const message = `the storage for batches answered ${status} (${code}); check its log and the TEXKILN_S3_ settings`;
  throw new StoreError('backend-unavailable', message);
}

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

async function* bodyOf({ body }: Response): AsyncGenerator<Uint8Array> {
  try {
    yield* body ?? [];
  } catch (cause) {
    unreachable(cause);
  }
}

/** A store in an S3 bucket, addressed by path. It must honour `If-None-Match: *` on a PUT. */
export class S3Store implements Store {
  readonly #client: AwsClient;
  readonly #bucketUrl: string;
  readonly #prefix: string;

  constructor({ endpoint, bucket, prefix, ...credentials }: S3Settings) {
    this.#client = new AwsClient({ ...credentials, service: 's3', retries: RETRIES });
    this.#bucketUrl = `${endpoint.replace(/\/+$/, '')}/${bucket}`;
    this.#prefix = prefix;
  }

  /** Without a key, the request is about the bucket. */
  #fetch(method: string, key: string | undefined, { query, ...init }: Call = {}): Promise<Response> {
    const url = new URL(key === undefined ? this.#bucketUrl : `${this.#bucketUrl}/${this.#prefix}${key}`);
    url.search = new URLSearchParams(query).toString();
    return this.#client.fetch(url, { method, ...init }).catch(unreachable);
  }

  async #call(method: string, key: string | undefined, call?: Call, allowed: number[] = []): Promise<Reply> {
    const response = await this.#fetch(method, key, call);
    const { ok, status, headers } = response;
    const reply = { status, headers, text: await response.text().catch(unreachable) };
    // The end of a multipart upload may fail after its 200 has been sent.
    return (ok && !reply.text.includes('<Error>')) || allowed.includes(status) ? reply : refused(reply);
  }

  async put(key: string, chunks: Chunks): Promise<void> {
    let uploadId: string | undefined;
    const sent: string[] = [];
    try {
      for await (const { body, last } of partsOf(chunks)) {
        if (last && !uploadId) {
          await this.#call('PUT', key, { body });
          return;
        }
        uploadId ??= elements(
          (await this.#call('POST', key, { query: { uploads: '' } })).text,
          'UploadId',
        )[0];
        const partNumber = String(sent.length + 1);
        const { headers } = await this.#call('PUT', key, { query: { partNumber, uploadId }, body });
        sent.push(`<Part><PartNumber>${partNumber}</PartNumber><ETag>${headers.get('etag')}</ETag></Part>`);
      }
      const body = `<CompleteMultipartUpload>${sent.join('')}</CompleteMultipartUpload>`;
      await this.#call('POST', key, { query: { uploadId: uploadId! }, body });
    } catch (error) {
      if (uploadId) await Promise.allSettled([this.#call('DELETE', key, { query: { uploadId } })]);
      throw error;
    }
  }

  async create(key: string, body: Uint8Array<ArrayBuffer>): Promise<boolean> {
    for (let tries = 0; ; tries++) {
      // 409: another write to the key is under way, and may yet fail.
      const allowed = tries < RETRIES ? [409, 412] : [412];
      const { status } = await this.#call('PUT', key, { headers: { 'If-None-Match': '*' }, body }, allowed);
      if (status !== 409) return status !== 412;
    }
  }

  async has(key: string): Promise<boolean> {
    return (await this.#call('HEAD', key, {}, [404])).status !== 404;
  }

  async read(key: string): Promise<AsyncIterable<Uint8Array> | undefined> {
    const response = await this.#fetch('GET', key);
    if (response.ok) return bodyOf(response);
    const text = await response.text().catch(unreachable);
    return elements(text, 'Code')[0] === 'NoSuchKey' ? undefined : refused({ status: response.status, text });
  }

  async #keysUnder(folder: string, options: Record<string, string> = {}): Promise<string[]> {
    const prefix = this.#prefix + folder;
    const query: Record<string, string> = { 'list-type': '2', prefix, ...options };
    const keys: string[] = [];
    do {
      const { text } = await this.#call('GET', undefined, { query });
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
    await mapConcurrently(names, CALLS_AT_ONCE, (name) => this.#call('DELETE', key + name, {}, [404]));
  }
}
