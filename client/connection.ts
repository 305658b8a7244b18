// One exchange with the service: the key, retries, and every failure as a TexkilnError.

import { type ErrorCode, refuse, TexkilnError } from '../core/errors.ts';

export interface ClientOptions {
  /** Where the service is, such as `http://127.0.0.1:8080`. It may end in a path. */
  url: string | URL;
  apiKey?: string;
  /** How many more times a request is sent while the answer is 429. The default is 5. */
  retries?: number;
}

export interface Call {
  method?: 'POST' | 'DELETE';
  headers?: Record<string, string>;
  body?: FormData;
  signal?: AbortSignal;
}

/** A successful answer, read to its end. */
export interface Answer {
  headers: Headers;
  body: Uint8Array<ArrayBuffer>;
}

export interface Connection {
  send(path: string, call?: Call): Promise<Answer>;
  json<Value>(path: string, call?: Call): Promise<Value>;
  /** For an answer that is whole, but not what texkiln sends. */
  foreignAnswer(): TexkilnError;
}

/** For the web page, which shows what a request is doing. */
export interface Transport {
  fetch?: (url: URL, init: RequestInit) => Promise<Response>;
  /** Called before a wait after 429. */
  onWait?: (seconds: number) => void;
}

/** Told to wait longer, the client gives up at once. */
const LONGEST_WAIT_SECONDS = 60;

/** For an answer without a problem document, such as a proxy's. */
const STATUS_CODES: Record<number, ErrorCode> = {
  401: 'unauthorized',
  403: 'unauthorized',
  404: 'not-found',
  413: 'over-limit',
  429: 'busy',
  504: 'timeout',
};

export function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

export function pause(seconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener('abort', abort);
      resolve();
    }, seconds * 1000);
    signal?.addEventListener('abort', abort, { once: true });
  });
}

/** A message never repeats the address or the key: either may hold a secret. */
function checkOptions({ url, apiKey, retries = 0 }: ClientOptions): void {
  if (!/^https?:\/\//i.test(String(url)) || !URL.canParse(url))
    refuse("the server's address is not an HTTP URL; give one such as http://127.0.0.1:8080");
  const { username, password, search } = new URL(url);
  if (username || password || search)
    refuse("the server's address has a user name, a password or a query; leave those out");
  if (apiKey && !/^[!-~]+$/.test(apiKey))
    refuse('the API key has a space or a character outside ASCII; copy it again');
  if (!Number.isInteger(retries) || retries < 0)
    refuse(`retries cannot be ${retries}: use a whole number from 0`);
}

function errorOf({ status, headers }: Response, body: Uint8Array, base: URL): TexkilnError {
  const problem = (parseJson(body) ?? {}) as Record<string, unknown>;
  const { type: _type, title: _title, status: _status, code, detail, ...data } = problem;
  if (typeof code === 'string' && typeof detail === 'string')
    return new TexkilnError(code as ErrorCode, detail, { data });
  // A browser hides the status of a redirect, as 0.
  const fault =
    status < 400
      ? `redirects to ${headers.get('Location') ?? 'another address'}; give the final address`
      : `answered ${status}, not in texkiln's words; check the address and any proxy`;
  return new TexkilnError(STATUS_CODES[status] ?? 'backend-unavailable', `${base.href} ${fault}`);
}

/** Retry-After is seconds, or a date. */
function secondsToWait(headers: Headers): number {
  const text = headers.get('Retry-After') ?? '';
  const seconds = /^\d+$/.test(text) ? Number(text) : (Date.parse(text) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? 1 : Math.max(seconds, 0);
}

/** Node says only "fetch failed", and keeps the reason as the cause. */
function reasonOf(error: unknown): string {
  const { message, cause } = error as Error;
  const inner = cause as { message?: string; code?: string } | undefined;
  return inner?.message || inner?.code || message;
}

export function connect(options: ClientOptions, transport: Transport = {}): Connection {
  const { url, retries = 5 } = options;
  const apiKey = options.apiKey?.trim();
  checkOptions({ url, apiKey, retries });
  const base = new URL(url);
  base.pathname = base.pathname.replace(/\/*$/, '/');

  async function exchange(path: string, call: Call): Promise<[Response, Uint8Array<ArrayBuffer>]> {
    const failure = (fault: string, remedy: string) => (cause: unknown) => {
      call.signal?.throwIfAborted();
      throw new TexkilnError('backend-unavailable', `${fault} (${reasonOf(cause)}); ${remedy}`, { cause });
    };
    const headers = { ...call.headers, ...(apiKey && { Authorization: `Bearer ${apiKey}` }) };
    // A followed redirect would turn a POST into a GET, or send the files somewhere else.
    const init: RequestInit = { ...call, headers, redirect: 'manual' };
    const response = await (transport.fetch ?? fetch)(new URL(path, base), init).catch(
      failure(`no answer from ${base.href}`, 'check the address, and that the server is running'),
    );
    const body = await response
      .arrayBuffer()
      .catch(failure(`the answer from ${base.href} was cut short`, 'try again'));
    return [response, new Uint8Array(body)];
  }

  async function send(path: string, call: Call = {}): Promise<Answer> {
    for (let left = retries; ; left--) {
      const [response, body] = await exchange(path, call);
      if (response.ok) return { headers: response.headers, body };
      const seconds = secondsToWait(response.headers);
      if (response.status !== 429 || left === 0 || seconds > LONGEST_WAIT_SECONDS)
        throw errorOf(response, body, base);
      // Up to a quarter more, so that clients refused together do not return together.
      const wait = seconds * (1 + Math.random() / 4);
      transport.onWait?.(wait);
      await pause(wait, call.signal);
    }
  }

  function foreignAnswer(): TexkilnError {
    const message = `the answer from ${base.href} is cut short, or is not texkiln's; check the address and any proxy`;
    return new TexkilnError('backend-unavailable', message);
  }

  async function json<Value>(path: string, call?: Call): Promise<Value> {
    const value = parseJson((await send(path, call)).body);
    if (typeof value !== 'object' || value === null) throw foreignAnswer();
    return value as Value;
  }

  return { send, json, foreignAnswer };
}
