// Requests to one bucket: signed, bounded in time, and tried again where that can help.

import { once, setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { AwsV4Signer } from 'aws4fetch';
import { StoreError } from '../store.ts';
import { credentialProvider, type Credentials } from './credentials.ts';

const PAUSE_MS = { first: 100, longest: 3000 };
/** A body up to this size is read as part of its try, so that a break in it is tried again too. */
const BUFFERED_BYTES = 1 << 20;
/** 409: another write to the key is under way, and may yet fail. */
const PASSING_STATUSES = [408, 409, 429, 500, 502, 503, 504];

export interface S3Settings {
  endpoint: string;
  bucket: string;
  /** Empty, or ends in a slash. */
  prefix: string;
  region: string;
  /** How long one try may take, and for how long further tries are made. */
  timeoutSeconds: number;
  credentials?: Credentials;
}

export interface Call {
  query?: Record<string, string>;
  headers?: Record<string, string>;
  body?: Uint8Array<ArrayBuffer> | string;
  /** Statuses, or S3's error codes, that are answers and not faults. */
  allowed?: (number | string)[];
}

export interface Reply {
  status: number;
  headers: Headers;
  /** Empty where the reply is an object's bytes. */
  text: string;
  object?: Uint8Array[] | AsyncIterable<Uint8Array>;
  /** An earlier try failed, and may have had its effect all the same. */
  retried: boolean;
}

/** Enough XML for replies that hold only our own keys and the store's tokens. */
export function elements(xml: string, name: string): string[] {
  const matches = xml.matchAll(new RegExp(`<${name}>([^<]*)</${name}>`, 'g'));
  return [...matches].map(([, text]) => text.replaceAll('&amp;', '&'));
}

function unreachable(cause: unknown): StoreError {
  if (cause instanceof StoreError) return cause;
  const message = 'the storage for batches does not answer; try again, or check TEXKILN_S3_ENDPOINT';
  return new StoreError('backend-unavailable', message, { cause });
}

function faultOf(
  { status, text }: Reply,
  { allowed = [] }: Call,
): { error: StoreError; passing: boolean } | undefined {
  // The end of a multipart upload may fail after its 200 has been sent.
  if (status < 300 && !text.includes('<Error>')) return undefined;
  const [code = 'no code'] = elements(text, 'Code');
  if (allowed.includes(status) || allowed.includes(code)) return undefined;
  if (status === 507 || /quota|storagefull/i.test(code)) {
    const message = `the bucket is full (${code}); delete batches, or give it more room`;
    return { error: new StoreError('storage-full', message), passing: false };
  }
  const message = `the storage for batches answered ${status} (${code}); check its log and the TEXKILN_S3_ settings`;
  const passing = status < 300 || PASSING_STATUSES.includes(status) || code === 'RequestTimeout';
  return { error: new StoreError('backend-unavailable', message), passing };
}

export class S3Client {
  readonly #settings: S3Settings;
  readonly #credentials: () => Promise<Credentials>;
  readonly #signingKeys = new Map<string, ArrayBuffer>();
  readonly #closed = new AbortController();

  constructor(settings: S3Settings) {
    this.#settings = settings;
    this.#credentials = credentialProvider(settings.credentials);
    setMaxListeners(0, this.#closed.signal);
  }

  /** Ends every call that is under way, and refuses more. */
  close(): void {
    this.#closed.abort(new StoreError('backend-unavailable', 'the server is shutting down; try again'));
  }

  /** Without a key, the request is about the bucket. */
  async call(method: string, key: string | undefined, call: Call = {}): Promise<Reply> {
    const { signal } = this.#closed;
    const lastStart = performance.now() + this.#settings.timeoutSeconds * 1000;
    for (let retries = 0; ; retries++) {
      const stop = new AbortController();
      let fault: ReturnType<typeof faultOf>;
      try {
        const reply = await this.#inTime(stop, () => this.#try(method, key, call, stop, retries > 0));
        fault = faultOf(reply, call);
        if (!fault) return reply;
      } catch (cause) {
        fault = { error: unreachable(cause), passing: !(cause instanceof StoreError) };
      }
      if (!fault.passing || (retries > 0 && performance.now() >= lastStart)) throw fault.error;
      // Random, so that the calls that one outage has failed do not all come back together.
      const pause = Math.min(PAUSE_MS.first * 2 ** retries, PAUSE_MS.longest) * (0.5 + Math.random() / 2);
      await sleep(pause, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }

  /** Fires `stop` if the work outlasts the deadline, or the client is closed meanwhile. */
  async #inTime<Value>(stop: AbortController, work: () => Promise<Value>): Promise<Value> {
    const { timeoutSeconds } = this.#settings;
    const { signal } = this.#closed;
    signal.throwIfAborted();
    const late = (): void =>
      stop.abort(new Error(`no answer in ${timeoutSeconds} s (TEXKILN_S3_TIMEOUT_SECONDS)`));
    const closed = (): void => stop.abort(signal.reason);
    const timer = setTimeout(late, timeoutSeconds * 1000);
    signal.addEventListener('abort', closed);
    try {
      return await work();
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', closed);
    }
  }

  async #try(
    method: string,
    key: string | undefined,
    { query, headers, body }: Call,
    stop: AbortController,
    retried: boolean,
  ): Promise<Reply> {
    const { endpoint, bucket, prefix, region } = this.#settings;
    const { signal } = stop;
    const url = new URL(
      `${endpoint.replace(/\/+$/, '')}/${bucket}${key === undefined ? '' : `/${prefix}${key}`}`,
    );
    url.search = new URLSearchParams(query).toString();
    const stopped = once(signal, 'abort').then(() => Promise.reject(signal.reason));
    const { accessKeyId, secretAccessKey, sessionToken } = await Promise.race([this.#credentials(), stopped]);
    const signer = new AwsV4Signer({
      method,
      url: url.href,
      headers,
      service: 's3',
      region,
      accessKeyId,
      secretAccessKey,
      sessionToken,
      cache: this.#signingKeys,
    });
    const signed = await signer.sign();
    const response = await fetch(signed.url, { method, headers: signed.headers, body, signal });
    const reply = { status: response.status, headers: response.headers, text: '', retried };
    if (!response.ok || method !== 'GET' || key === undefined)
      return { ...reply, text: await response.text() };
    if (Number(response.headers.get('content-length') ?? Infinity) <= BUFFERED_BYTES)
      return { ...reply, object: [new Uint8Array(await response.arrayBuffer())] };
    return { ...reply, object: this.#stream(response, stop) };
  }

  /** Each chunk has the whole deadline, and the time that its reader takes does not count. */
  async *#stream({ body }: Response, stop: AbortController): AsyncGenerator<Uint8Array> {
    const reader = body!.getReader();
    try {
      for (;;) {
        const { done, value } = await this.#inTime(stop, () => reader.read());
        if (done) return;
        yield value;
      }
    } catch (cause) {
      throw unreachable(cause);
    } finally {
      await reader.cancel().catch(() => undefined);
    }
  }
}
