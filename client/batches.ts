// Batches that outlive a request: /v1/jobs.

import { type ErrorCode, refuse, TexkilnError } from '../core/errors.ts';
import type { JobSpec } from '../core/job.ts';
import type { Report } from '../core/report.ts';
import { type Connection, pause } from './connection.ts';
import { type ClientInput, formOf } from './form.ts';

export interface BatchItem {
  job: JobSpec;
  inputs: readonly ClientInput[];
  parts?: Record<string, ClientInput>;
  /** What its result is fetched by. The default is the name of its first input, or else of its operation, with the result's extension. */
  name?: string;
}

export type BatchStatus = 'queued' | 'running' | 'succeeded' | 'failed' | 'cancelled';

export type BatchItemState = { name: string; finishedAt?: string } & (
  | { status: 'queued' | 'running' | 'cancelled' }
  | { status: 'succeeded'; report: Report; result: { url: string; contentType: string; byteLength: number } }
  | { status: 'failed'; error: { code: ErrorCode; detail: string } }
);

export interface BatchState {
  id: string;
  /** `failed` once every item has ended and any has failed. The others' results can still be fetched. */
  status: BatchStatus;
  createdAt: string;
  finishedAt?: string;
  expiresAt?: string;
  progress: Record<'total' | BatchStatus, number>;
  items: BatchItemState[];
}

export interface BatchPage {
  /** The newest first. A batch whose record cannot be read has an `error` in place of its counts. */
  batches: {
    id: string;
    createdAt: string;
    total?: number;
    unfinished?: number;
    error?: { code: ErrorCode; detail: string };
  }[];
  /** The `cursor` of the next page. The last page has none. */
  nextCursor?: string;
}

interface Cancellable {
  /** Ends this call. The batch goes on. */
  signal?: AbortSignal;
}

export interface Batches {
  /** Sent again with the same `idempotencyKey`, it gives the first batch and makes no other. */
  create(
    items: readonly BatchItem[],
    options?: Cancellable & { idempotencyKey?: string },
  ): Promise<BatchState>;
  get(id: string, options?: Cancellable): Promise<BatchState>;
  list(options?: Cancellable & { limit?: number; cursor?: string }): Promise<BatchPage>;
  /** Polls until every item has ended, however it did. */
  wait(id: string, options?: Cancellable & { onProgress?: (state: BatchState) => void }): Promise<BatchState>;
  result(id: string, name: string, options?: Cancellable): Promise<Uint8Array<ArrayBuffer>>;
  /** Cancels the unfinished items. Where there are none, removes the batch and its results. */
  delete(id: string, options?: Cancellable): Promise<void>;
}

const POLL_SECONDS = { first: 0.1, longest: 5 };

/** An input that several items share is sent once. */
function batchForm(items: readonly BatchItem[]): FormData {
  const indices = new Map<ClientInput, number>();
  const placeOf = (input: ClientInput): number => {
    if (!indices.has(input)) indices.set(input, indices.size);
    return indices.get(input)!;
  };
  const spec = items.map(({ job, inputs, parts = {}, name }) => {
    if (!Array.isArray(inputs))
      throw new TexkilnError('bad-request', 'an item takes a list of inputs: give { job, inputs: [bytes] }');
    const named = Object.entries(parts).map(([part, input]) => [part, placeOf(input)] as const);
    return { ...job, name, inputs: inputs.map(placeOf), parts: Object.fromEntries(named) };
  });
  return formOf(spec, [...indices.keys()]);
}

export function batchesOn(connection: Connection): Batches {
  const pathOf = (id: string): string => `v1/jobs/${encodeURIComponent(id)}`;
  const get: Batches['get'] = (id, { signal } = {}) => connection.json(pathOf(id), { signal });
  return {
    get,

    async create(items, { idempotencyKey, signal } = {}) {
      if (idempotencyKey !== undefined && !/^[ -~]+$/.test(idempotencyKey))
        refuse('idempotencyKey must be printable ASCII; a UUID will do');
      const headers = idempotencyKey ? { 'Idempotency-Key': idempotencyKey } : undefined;
      return connection.json<BatchState>('v1/jobs', {
        method: 'POST',
        headers,
        body: batchForm(items),
        signal,
      });
    },

    list({ limit, cursor, signal } = {}) {
      const query = new URLSearchParams();
      if (limit !== undefined) query.set('limit', String(limit));
      if (cursor !== undefined) query.set('cursor', cursor);
      return connection.json(`v1/jobs?${query.toString()}`, { signal });
    },

    async wait(id, { onProgress, signal } = {}) {
      for (let seconds = POLL_SECONDS.first; ; seconds = Math.min(1.5 * seconds, POLL_SECONDS.longest)) {
        const state = await get(id, { signal });
        onProgress?.(state);
        if (state.status !== 'queued' && state.status !== 'running') return state;
        await pause(seconds, signal);
      }
    },

    async result(id, name, { signal } = {}) {
      const { headers, body } = await connection.send(`${pathOf(id)}/results/${encodeURIComponent(name)}`, {
        signal,
      });
      if (headers.has('Content-Length')) return body;
      // A proxy has dropped the length, so a cut answer could look whole.
      const item = (await get(id, { signal })).items.find((other) => other.name === name);
      if (item?.status === 'succeeded' && item.result.byteLength === body.length) return body;
      throw connection.foreignAnswer();
    },

    async delete(id, { signal } = {}) {
      await connection.send(pathOf(id), { method: 'DELETE', signal });
    },
  };
}
