// Jobs sent to the service, with word of how far each has come.

import { connect } from '../../client/connection.ts';
import { type ClientInput, formOf } from '../../client/form.ts';
import { resultOf } from '../../client/result.ts';
import type { Report } from '../../core/report.ts';
import type { Result } from '../../engine/types.ts';

/** An operation and its options. The service reads text as it does a query. */
export type Spec = Record<string, unknown> & { op: string };

export type RunJob = (
  spec: Spec,
  inputs: ClientInput[],
  parts?: Record<string, ClientInput>,
) => Promise<Result>;

export type Progress =
  | { stage: 'upload'; sent: number; total: number }
  | { stage: 'run' }
  /** After 429. */
  | { stage: 'wait'; seconds: number };

export const BASE_URL = new URL('.', location.href);

function responseOf(request: XMLHttpRequest): Response {
  const lines = request.getAllResponseHeaders().matchAll(/^(.+?): (.*)$/gm);
  const headers = Array.from(lines, ([, name, value]): [string, string] => [name, value]);
  return new Response(request.response as Blob, { status: request.status, headers });
}

/** In place of `fetch`, which cannot tell how much of an upload has gone. */
function post(url: URL, init: RequestInit, onProgress: (progress: Progress) => void): Promise<Response> {
  return new Promise((resolve, reject) => {
    init.signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    const abort = (): void => request.abort();
    request.open('POST', url);
    request.responseType = 'blob';
    for (const [name, value] of new Headers(init.headers)) request.setRequestHeader(name, value);
    request.upload.addEventListener('progress', ({ loaded, total }) =>
      onProgress(loaded < total ? { stage: 'upload', sent: loaded, total } : { stage: 'run' }),
    );
    request.addEventListener('loadend', () => {
      init.signal?.removeEventListener('abort', abort);
      if (request.status > 0) resolve(responseOf(request));
      else reject(new Error('the connection failed, or a file has changed since it was chosen'));
    });
    init.signal?.addEventListener('abort', abort);
    request.send(init.body as FormData);
  });
}

export function jobRunner(
  apiKey: string,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): RunJob {
  return async (spec, inputs, parts) => {
    const connection = connect(
      { url: BASE_URL, apiKey },
      {
        fetch: (url, init) => post(url, init, onProgress),
        onWait: (seconds) => onProgress({ stage: 'wait', seconds }),
      },
    );
    onProgress({ stage: 'run' });
    const headers = { Accept: 'multipart/mixed' };
    const body = formOf(spec, inputs, parts);
    const answer = await connection.send(`v1/${spec.op}`, { method: 'POST', headers, body, signal });
    signal.throwIfAborted();
    const result = resultOf<Report>(answer);
    if (!result) throw connection.foreignAnswer();
    return result;
  };
}
