// Refusing a request whose body has not arrived yet, in a way that every client gets to read.

import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';

const LINGER_MS = 10_000;

const awaitingContinue = new WeakSet<ServerResponse>();

/** Node answers `Expect: 100-continue` at once. After this, the answer waits for `inviteUpload`. */
export function holdUploads(server: Server): void {
  server.on('checkContinue', (request, response) => {
    awaitingContinue.add(response);
    server.emit('request', request, response);
  });
}

export function inviteUpload(response: ServerResponse): void {
  if (awaitingContinue.delete(response)) response.writeContinue();
}

/**
 * Sends `body` now, but ends the response only once the rest of the upload has been thrown away. Closing
 * a socket with unread bytes resets it, and a client that writes before it reads would lose the answer.
 */
export function answerBeforeUploadEnds(request: IncomingMessage, body: Buffer): Buffer | Readable {
  const hasBody = 'transfer-encoding' in request.headers || Number(request.headers['content-length']) > 0;
  request.unpipe().resume();
  if (request.complete || !hasBody) return body;

  async function* linger(): AsyncGenerator<Buffer> {
    yield body;
    await finished(request, { signal: AbortSignal.timeout(LINGER_MS) }).catch(() => request.destroy());
  }
  return Readable.from(linger());
}
