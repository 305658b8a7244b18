import type { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import multipart from '@fastify/multipart';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { TexkilnError } from '../core/errors.ts';
import { partsOf, type Job } from '../core/job.ts';
import { checkLimit, type Limits } from '../core/limits.ts';
import type { Input } from '../engine/index.ts';
import { inviteUpload } from './early-answers.ts';
import { withSpec } from './job-spec.ts';

export interface Upload {
  job: Job;
  inputs: Input[];
  parts: Record<string, Input>;
}

interface Body<Spec> extends Omit<Upload, 'job'> {
  spec?: Spec;
}

const MAX_SPEC_BYTES = 2 ** 20;
/** Room in a form's Content-Length for each part's boundary and headers. */
const PART_FRAMING_BYTES = 1024;
const CHUNKS_PER_TURN = 128;

/** Leaves every body unread until `readUpload` asks for it. */
export async function acceptUploads(app: FastifyInstance): Promise<void> {
  await app.register(multipart, {
    // A field would be decoded as text, and the plugin's limits cut a part short, so `readForm` counts.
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

/** Reads to the end. `check` sees the running total and may throw, which leaves the stream open. */
async function collect(stream: Readable, check: (total: number) => void): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let total = 0;
  for await (const chunk of stream.iterator({ destroyOnReturn: false }) as AsyncIterable<Uint8Array>) {
    total += chunk.length;
    check(total);
    chunks.push(chunk);
  }
  // Joined from the end in turns, to free chunks as it goes and never hold the event loop for long.
  const bytes = new Uint8Array(total);
  for (let chunk = chunks.pop(); chunk; chunk = chunks.pop()) {
    total -= chunk.length;
    bytes.set(chunk, total);
    if (total > 0 && chunks.length % CHUNKS_PER_TURN === 0) await setImmediate();
  }
  return bytes;
}

function checkUploadSize(limits: Limits, total: number): void {
  checkLimit(limits, 'maxUploadBytes', 'upload byte count', total);
}

function checkSpecSize(total: number): void {
  if (total <= MAX_SPEC_BYTES) return;
  throw new TexkilnError(
    'over-limit',
    `the spec part is over ${MAX_SPEC_BYTES} bytes; it holds only options`,
  );
}

async function readForm<Spec>(
  request: FastifyRequest,
  limits: Limits,
  partNames: string[],
  readSpec: (bytes: Uint8Array) => Spec,
): Promise<Body<Spec>> {
  const inputs: { name?: string; bytes: Uint8Array }[] = [];
  const parts: Upload['parts'] = {};
  let spec: Spec | undefined;
  let received = 0;
  for await (const { fieldname, filename, file } of request.files()) {
    const readFile = async (): Promise<{ name?: string; bytes: Uint8Array }> => {
      const bytes = await collect(file, (total) => checkUploadSize(limits, received + total));
      received += bytes.length;
      return { name: filename || undefined, bytes };
    };
    if (fieldname === 'image') {
      checkLimit(limits, 'maxLayers', 'image part count', inputs.length + 1);
      inputs.push(await readFile());
    } else if (partNames.includes(fieldname)) {
      if (fieldname in parts)
        throw new TexkilnError('bad-request', `the form has two ${fieldname} parts; send one`);
      parts[fieldname] = await readFile();
    } else if (fieldname === 'spec') {
      if (spec) throw new TexkilnError('bad-request', 'the form has two spec parts; send one');
      spec = readSpec(await collect(file, checkSpecSize));
    } else {
      throw new TexkilnError(
        'bad-request',
        `the form has a part named ${JSON.stringify(fieldname)}; ` +
          'send each file as an "image" part, and options as JSON in a "spec" part or in the query' +
          (partNames.length > 0 ? `; the other parts are ${partNames.join(', ')}` : ''),
      );
    }
  }
  return { spec, inputs, parts };
}

/** Reads the body: a bare file, or a form. `readSpec` sees a `spec` part as soon as it has come. */
export async function readBody<Spec>(
  reply: FastifyReply,
  limits: Limits,
  partNames: string[],
  readSpec: (bytes: Uint8Array) => Spec,
): Promise<Body<Spec>> {
  const { request } = reply;
  const announced = Number(request.headers['content-length'] ?? 0);
  const framing = request.isMultipart() ? MAX_SPEC_BYTES + limits.maxLayers * PART_FRAMING_BYTES : 0;
  if (announced - framing > limits.maxUploadBytes) checkUploadSize(limits, announced);
  inviteUpload(reply.raw);

  if (!request.isMultipart()) {
    return {
      inputs: [await collect(request.raw, (total) => checkUploadSize(limits, total))],
      parts: {},
    };
  }
  return readForm(request, limits, partNames, readSpec).catch((cause: Error) => {
    if (cause instanceof TexkilnError) throw cause;
    const detail = `the multipart body is malformed or cut short (${cause.message}); check its boundary`;
    throw new TexkilnError('bad-request', detail, { cause });
  });
}

/** Reads a job's body. A `spec` part adds to the options that the URL gave. */
export async function readUpload(
  reply: FastifyReply,
  job: Job,
  limits: Limits,
  partNames = Object.keys(partsOf(job.op)),
): Promise<Upload> {
  const {
    spec = job,
    inputs,
    parts,
  } = await readBody(reply, limits, partNames, (bytes) => withSpec(job, bytes));
  if (inputs.length === 0) {
    throw new TexkilnError(
      'bad-request',
      'the form has no "image" part; add one, as with -F image=@wood.png',
    );
  }
  return { job: spec, inputs, parts };
}
