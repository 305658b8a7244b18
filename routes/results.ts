import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import type { GltfReport, GltfResult } from '../assets/gltf/report.ts';
import type { Warning } from '../core/errors.ts';
import type { Report, VerifyReport } from '../core/report.ts';
import type { Result } from '../engine/index.ts';
import { jsonInPieces, nextTurn } from '../engine/runtime/index.ts';
import { weakened } from './etags.ts';

/** Sent in one turn of the event loop, give or take a chunk. */
const TURN_BYTES = 1 << 20;

type Body = Pick<Result, 'contentType' | 'byteLength' | 'chunks'>;
type Reported = Body & Pick<Result, 'report'>;

export function sampledHeader({ sampled }: Partial<VerifyReport> = {}): string {
  return sampled ? `${sampled.texels}/${sampled.of}` : '';
}

/** Headers that come from a report. One with nothing to say is left out. */
type HeadersOf<Of> = Record<string, { description: string; value: (report: Of) => string }>;

const WARNINGS_HEADER = {
  description: 'Warning codes, separated by commas.',
  value: ({ warnings }: { warnings: Warning[] }) => [...new Set(warnings.map(({ code }) => code))].join(', '),
};

export const MODEL_HEADERS: HeadersOf<GltfReport> = {
  'Texkiln-Warnings': WARNINGS_HEADER,
  'Texkiln-Sizes': {
    description: "JSON: the report's totals of the compressed textures, and its download, before and after.",
    value: ({ totals, download }) => JSON.stringify({ totals, download }),
  },
};

export const REPORT_HEADERS: HeadersOf<Report> = {
  'Texkiln-Backend': {
    description: 'The backend that made the result.',
    value: ({ backend }) => backend,
  },
  'Texkiln-Verify': {
    description: 'With verify=true: pass or not-independent.',
    value: ({ verify }) => verify?.status ?? '',
  },
  'Texkiln-Verify-Sampled': {
    description: 'Where verify judged only a sample of some steps: its texels and theirs, as in 6144/98304.',
    value: ({ verify }) => sampledHeader(verify),
  },
  'Texkiln-Warnings': WARNINGS_HEADER,
  'Texkiln-Levels': {
    description:
      'JSON: the width, height, depth (of a volume), layers, offset and byteLength of each level in the file.',
    value: ({ levels }) => (levels.length > 0 ? JSON.stringify(levels) : ''),
  },
  'Server-Timing': {
    description: 'Milliseconds in each stage.',
    value: ({ timings }) =>
      Object.entries(timings)
        .map(([stage, ms]) => `${stage};dur=${ms.toFixed(1)}`)
        .join(', '),
  },
};

function wantsReport(accept = ''): boolean {
  return accept
    .split(',')
    .some((range) => /^\s*multipart\/mixed\s*(;|$)/i.test(range) && !/;\s*q=0(\.0*)?\s*(;|$)/i.test(range));
}

async function withReport(result: Reported | GltfResult): Promise<Body> {
  const boundary = randomUUID();
  const opening = (name: string, type: string): string =>
    `--${boundary}\r\nContent-Type: ${type}\r\nContent-Disposition: inline; name="${name}"\r\n\r\n`;
  const head = [
    Buffer.from(opening('report', 'application/json')),
    ...(await jsonInPieces(result.report)),
    Buffer.from(`\r\n${opening('result', result.contentType)}`),
  ];
  const tail = Buffer.from(`\r\n--${boundary}--\r\n`);
  return {
    contentType: `multipart/mixed; boundary=${boundary}`,
    byteLength: head.reduce((sum, { length }) => sum + length, result.byteLength + tail.length),
    *chunks(): Iterable<Uint8Array> {
      yield* head;
      yield* result.chunks();
      yield tail;
    },
  };
}

/** A reader that keeps up never fills the socket, so a large result would otherwise go out in one turn. */
async function* inTurns(chunks: Iterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let sent = 0;
  for (const chunk of chunks) {
    if (sent >= TURN_BYTES) {
      await nextTurn();
      sent = 0;
    }
    sent += chunk.length;
    yield chunk;
  }
}

/** Adds to what CORS has put there. */
export function varyByAccept(reply: FastifyReply): FastifyReply {
  return reply.header('Vary', [reply.getHeader('Vary'), 'Accept'].filter(Boolean).join(', '));
}

function tagged(reply: FastifyReply, etag: string): FastifyReply {
  // A report holds timings, so two answers with one are only equivalent.
  return varyByAccept(reply).header(
    'ETag',
    wantsReport(reply.request.headers.accept) ? weakened(etag) : etag,
  );
}

export function sendNotModified(reply: FastifyReply, etag: string): void {
  tagged(reply, etag).code(304).send();
}

function withHeaders<Of>(reply: FastifyReply, headers: HeadersOf<Of>, report: Of): FastifyReply {
  for (const [name, { value }] of Object.entries(headers)) {
    const text = value(report);
    if (text) reply.header(name, text);
  }
  return reply;
}

export function withReportHeaders(reply: FastifyReply, report: Report): FastifyReply {
  return withHeaders(reply, REPORT_HEADERS, report);
}

async function sendFile(reply: FastifyReply, result: Reported | GltfResult): Promise<void> {
  const body = wantsReport(reply.request.headers.accept) ? await withReport(result) : result;
  reply
    .type(body.contentType)
    .header('Content-Length', body.byteLength)
    .send(Readable.from(inTurns(body.chunks()), { objectMode: false }));
}

export function sendResult(reply: FastifyReply, result: Reported, etag: string): Promise<void> {
  return sendFile(tagged(withReportHeaders(reply, result.report), etag), result);
}

export function sendModel(reply: FastifyReply, result: GltfResult): Promise<void> {
  return sendFile(varyByAccept(withHeaders(reply, MODEL_HEADERS, result.report)), result);
}
