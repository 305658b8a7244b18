// A batch's form: each file goes to the store as it arrives.

import { addAbortSignal, type Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { FastifyReply } from 'fastify';
import { TexkilnError } from '../core/errors.ts';
import { OPERATION_NAMES, partsOf } from '../core/job.ts';
import { checkLimit, type Limits } from '../core/limits.ts';
import type { BatchUpload } from '../jobs/batch-upload.ts';
import { LONGEST_NAME, MAX_ITEMS, parseSpec, type Spec } from '../jobs/spec.ts';
import { inviteUpload } from './early-answers.ts';
import { specJson } from './job-spec.ts';

const MAX_SPEC_BYTES = 2 ** 20;
/** Room in Content-Length for the spec, and for each part's boundary and headers. */
const FRAMING_BYTES = MAX_SPEC_BYTES + MAX_ITEMS * 1024;
const EXAMPLE = `as with -F 'spec={"op":"mips"}' -F image=@wood.png`;

export const PART_NAMES = [...new Set(OPERATION_NAMES.flatMap((op) => Object.keys(partsOf(op))))];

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

async function readSpec(stream: Readable): Promise<Spec> {
  let total = 0;
  const count = (bytes: number): void => {
    total += bytes;
    if (total <= MAX_SPEC_BYTES) return;
    throw new TexkilnError('over-limit', `the spec is over ${MAX_SPEC_BYTES} bytes; send several batches`);
  };
  const bytes = await buffer(counted(stream, count));
  return parseSpec(specJson(bytes, 'send a job or a list of items in UTF-8'));
}

function checkField(field: string, { files }: BatchUpload): void {
  if (files.length >= MAX_ITEMS)
    throw new TexkilnError('over-limit', `the form has over ${MAX_ITEMS} files; send several batches`);
  if (field === 'image') return;
  if (!PART_NAMES.includes(field)) {
    const known = ['spec', 'image', ...PART_NAMES].join(', ');
    throw new TexkilnError('bad-request', `the form has a part named ${JSON.stringify(field)}; use ${known}`);
  }
  if (files.some((file) => file.field === field)) {
    const remedy = 'send them as image parts, and name each in the "parts" of its item';
    throw new TexkilnError('bad-request', `the form has two ${field} parts; ${remedy}`);
  }
}

/** `signal` ends a read that the request no longer feeds. */
export async function readBatchForm(
  { request, raw }: FastifyReply,
  upload: BatchUpload,
  limits: Limits,
  signal: AbortSignal,
): Promise<Spec> {
  if (!request.isMultipart()) throw new TexkilnError('bad-request', `send a multipart form, ${EXAMPLE}`);
  const checkSize = (bytes: number): void => checkLimit(limits, 'maxUploadBytes', 'upload byte count', bytes);
  const announced = Number(request.headers['content-length'] ?? 0);
  if (announced - FRAMING_BYTES > limits.maxUploadBytes) checkSize(announced);
  inviteUpload(raw);

  let total = 0;
  let spec: Spec | undefined;
  try {
    // The parser runs ahead over small parts, so it needs a bound of its own.
    for await (const { fieldname, filename, file } of request.files({ limits: { files: MAX_ITEMS + 2 } })) {
      addAbortSignal(signal, file);
      if (fieldname === 'spec') {
        if (spec) throw new TexkilnError('bad-request', 'the form has two spec parts; send one');
        spec = await readSpec(file);
      } else {
        checkField(fieldname, upload);
        const chunks = counted(file, (bytes) => checkSize((total += bytes)));
        await upload.addFile(fieldname, filename?.slice(-LONGEST_NAME) || undefined, chunks);
      }
    }
  } catch (cause) {
    malformed(cause);
  }
  if (spec) return spec;
  throw new TexkilnError('bad-request', `the form has no "spec" part; add one, ${EXAMPLE}`);
}
