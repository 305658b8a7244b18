// The multipart/mixed answer of a job: the report, then the file.

import { TexkilnError } from '../core/errors.ts';
import type { Result } from '../engine/types.ts';
import { type Answer, parseJson } from './connection.ts';

const CHUNK_BYTES = 1 << 20;

function encode(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

function find(bytes: Uint8Array, text: string, from: number): number {
  const wanted = encode(text);
  for (let at = bytes.indexOf(wanted[0], from); at >= 0; at = bytes.indexOf(wanted[0], at + 1)) {
    if (wanted.every((byte, index) => bytes[at + index] === byte)) return at;
  }
  return -1;
}

export type ResultWith<Report> = Omit<Result, 'report'> & { report: Report };

/** Undefined unless both parts are there, up to the closing boundary. */
export function resultOf<Report>({ headers, body }: Answer): ResultWith<Report> | undefined {
  const boundary = /^multipart\/mixed;\s*boundary="?([^";]+)/i.exec(headers.get('Content-Type') ?? '')?.[1];
  if (!boundary) return undefined;
  const closing = `\r\n--${boundary}--\r\n`;
  const fileEnd = body.length - closing.length;
  if (fileEnd < 0 || find(body, closing, fileEnd) !== fileEnd) return undefined;

  const reportStart = find(body, '\r\n\r\n', 0) + 4;
  const reportEnd = find(body, `\r\n--${boundary}\r\n`, reportStart);
  const headEnd = reportEnd < 0 ? -1 : find(body, '\r\n\r\n', reportEnd);
  const report = headEnd < 0 ? undefined : parseJson(body.subarray(reportStart, reportEnd));
  if (!report) return undefined;

  const head = new TextDecoder().decode(body.subarray(reportEnd, headEnd));
  let file: Uint8Array<ArrayBuffer> | undefined = body.subarray(headEnd + 4, fileEnd);
  const byteLength = file.length;
  function held(): Uint8Array<ArrayBuffer> {
    if (file) return file;
    throw new TexkilnError('bad-request', 'the result has been released; read it before calling release()');
  }
  return {
    report: report as Report,
    contentType: /^content-type:\s*(.+)$/im.exec(head)?.[1] ?? 'application/octet-stream',
    byteLength,
    chunks() {
      const all = held();
      return Array.from({ length: Math.ceil(byteLength / CHUNK_BYTES) }, (_, index) =>
        all.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES),
      ).values();
    },
    bytes: () => held().slice(),
    release: () => void (file = undefined),
    async key() {
      const key = /"([\da-f]+)/.exec(headers.get('ETag') ?? '')?.[1];
      if (key) return key;
      throw new TexkilnError(
        'not-found',
        'the answer has no ETag, which holds the key; have the proxy pass it on',
      );
    },
  };
}
