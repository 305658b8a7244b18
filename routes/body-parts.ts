// A request's body, a bare file or a form, as it arrives. Each route says where its files go.

import { addAbortSignal, type Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import multipart from '@fastify/multipart';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { TexkilnError } from '../core/errors.ts';
import { checkLimit, type Limits } from '../core/limits.ts';
import { LONGEST_NAME } from '../jobs/spec.ts';
import { inviteUpload } from './early-answers.ts';

const MAX_SPEC_BYTES = 2 ** 20;
/** Room in a form's Content-Length for each part's boundary and headers. */
const PART_FRAMING_BYTES = 1024;
/** For the spec, the named parts, and a file too many, which `readFile` refuses in its own words. */
const SPARE_PARTS = 32;

interface PartReader<Spec> {
  mostFiles: number;
  /** Sees the `spec` part as soon as it has come. */
  readSpec(bytes: Uint8Array): Spec | Promise<Spec>;
  /** What to do about a spec that is too long. */
  specRemedy: string;
  readFile(field: string, name: string | undefined, chunks: AsyncIterable<Buffer>): Promise<void>;
  /** Ends a read that the request no longer feeds. */
  signal?: AbortSignal;
}

/** Leaves every body unread until `readParts` asks for it. */
export async function acceptUploads(app: FastifyInstance): Promise<void> {
  await app.register(multipart, {
    // A field would be decoded as text, and the plugin's limits cut a part short, so `readParts` counts.
    isPartAFile: () => true,
    limits: { fileSize: Infinity, parts: Infinity },
  });
  app.addContentTypeParser('application/octet-stream', (_request, _body, done) => done(null));
  app.addHook('onRequest', ({ raw: { headers } }, _reply, done) => {
    // A file is recognised by its bytes, so any other type, even a malformed one, means the same.
    const isForm = /^multipart\/form-data\s*;.*\bboundary=/i.test(headers['content-type'] ?? '');
    if (!isForm) headers['content-type'] = 'application/octet-stream';
    done();
  });
}

function malformed(cause: unknown): never {
  if (cause instanceof TexkilnError) throw cause;
  const detail = `the multipart body is malformed or cut short (${(cause as Error).message}); check its boundary`;
  throw new TexkilnError('bad-request', detail, { cause });
}

/** A loop that throws leaves the stream open, so that the refusal can still be sent. */
async function* counted(stream: Readable, count: (bytes: number) => void): AsyncGenerator<Buffer> {
  try {
    for await (const chunk of stream.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      count(chunk.length);
      yield chunk;
    }
  } catch (cause) {
    malformed(cause);
  }
}

function specBytes(stream: Readable, remedy: string): Promise<Buffer> {
  let total = 0;
  const count = (bytes: number): void => {
    total += bytes;
    if (total <= MAX_SPEC_BYTES) return;
    throw new TexkilnError('over-limit', `the spec part is over ${MAX_SPEC_BYTES} bytes; ${remedy}`);
  };
  return buffer(counted(stream, count));
}

/** Returns the spec, if there is one. A bare file counts as an `image` part. */
export async function readParts<Spec>(
  { request, raw }: FastifyReply,
  limits: Limits,
  reader: PartReader<Spec>,
): Promise<Spec | undefined> {
  const checkSize = (bytes: number): void => checkLimit(limits, 'maxUploadBytes', 'upload byte count', bytes);
  const announced = Number(request.headers['content-length'] ?? 0);
  const framing = request.isMultipart() ? MAX_SPEC_BYTES + reader.mostFiles * PART_FRAMING_BYTES : 0;
  if (announced - framing > limits.maxUploadBytes) checkSize(announced);
  inviteUpload(raw);

  let total = 0;
  const count = (bytes: number): void => checkSize((total += bytes));
  if (!request.isMultipart()) {
    await reader.readFile('image', undefined, counted(request.raw, count));
    return undefined;
  }

  let spec: Spec | undefined;
  try {
    // The parser runs ahead over small parts, so it needs a bound of its own.
    const parts = request.files({ limits: { files: reader.mostFiles + SPARE_PARTS } });
    for await (const { fieldname, filename, file } of parts) {
      if (reader.signal) addAbortSignal(reader.signal, file);
      if (fieldname === 'spec') {
        if (spec) throw new TexkilnError('bad-request', 'the form has two spec parts; send one');
        spec = await reader.readSpec(await specBytes(file, reader.specRemedy));
      } else {
        // A form's names stay in memory while its job waits.
        await reader.readFile(fieldname, filename?.slice(-LONGEST_NAME) || undefined, counted(file, count));
      }
    }
  } catch (cause) {
    malformed(cause);
  }
  return spec;
}
