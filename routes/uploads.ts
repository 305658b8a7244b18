import type { Readable } from 'node:stream';
import multipart from '@fastify/multipart';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { TexkilnError } from '../core/errors.ts';
import { partsOf, type Job } from '../core/job.ts';
import { checkLimit, type Limits } from '../core/limits.ts';
import type { Files, Upload, UploadedFile } from './context.ts';
import { inviteUpload } from './early-answers.ts';
import { parseSpec, withSpec } from './job-spec.ts';
import type { Spool } from './spool.ts';

/** Where a file lies in the spool. */
interface Span {
  name?: string;
  start: number;
  end: number;
}

interface Form<Spec> {
  spec?: Spec;
  inputs: Span[];
  parts: Record<string, Span>;
}

interface Body<Spec> extends Form<Spec> {
  upload: Upload;
}

const MAX_SPEC_BYTES = 2 ** 20;
/** Room in a form's Content-Length for each part's boundary and headers. */
const PART_FRAMING_BYTES = 1024;
/** What file systems allow. A form's names stay in memory while its job waits. */
const LONGEST_NAME = 255;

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

/** A loop that throws leaves the stream open, so that the refusal can still be sent. */
function chunksOf(stream: Readable): AsyncIterable<Buffer> {
  return stream.iterator({ destroyOnReturn: false });
}

async function spoolFile(stream: Readable, spool: Spool, limits: Limits): Promise<Span> {
  const start = spool.byteLength;
  for await (const chunk of chunksOf(stream)) {
    checkUploadSize(limits, spool.byteLength + chunk.length);
    await spool.append(chunk);
  }
  return { start, end: spool.byteLength };
}

function uploadOf(spool: Spool, form: Form<unknown>): Upload {
  const read = async ({ name, start, end }: Span): Promise<UploadedFile> => ({
    name,
    bytes: await spool.read(start, end),
  });
  async function load(): Promise<Files> {
    const files: Files = { inputs: [], parts: {} };
    for (const span of form.inputs) files.inputs.push(await read(span));
    for (const [part, span] of Object.entries(form.parts)) files.parts[part] = await read(span);
    return files;
  }
  return { byteLength: spool.byteLength, load };
}

function checkUploadSize(limits: Limits, total: number): void {
  checkLimit(limits, 'maxUploadBytes', 'upload byte count', total);
}

async function readSpecPart(stream: Readable): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let total = 0;
  for await (const chunk of chunksOf(stream)) {
    total += chunk.length;
    if (total > MAX_SPEC_BYTES)
      throw new TexkilnError(
        'over-limit',
        `the spec part is over ${MAX_SPEC_BYTES} bytes; it holds only options`,
      );
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function readForm<Spec>(
  request: FastifyRequest,
  spool: Spool,
  limits: Limits,
  partNames: string[],
  readSpec: (bytes: Uint8Array) => Spec,
): Promise<Form<Spec>> {
  const inputs: Span[] = [];
  const parts: Record<string, Span> = {};
  let spec: Spec | undefined;
  for await (const { fieldname, filename, file } of request.files()) {
    const readFile = async (): Promise<Span> => ({
      name: filename?.slice(-LONGEST_NAME) || undefined,
      ...(await spoolFile(file, spool, limits)),
    });
    if (fieldname === 'image') {
      checkLimit(limits, 'maxLayers', 'image part count', inputs.length + 1);
      inputs.push(await readFile());
    } else if (partNames.includes(fieldname)) {
      if (fieldname in parts)
        throw new TexkilnError('bad-request', `the form has two ${fieldname} parts; send one`);
      parts[fieldname] = await readFile();
    } else if (fieldname === 'spec') {
      if (spec) throw new TexkilnError('bad-request', 'the form has two spec parts; send one');
      spec = readSpec(await readSpecPart(file));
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
  spool: Spool,
  limits: Limits,
  partNames: string[],
  readSpec: (bytes: Uint8Array) => Spec,
): Promise<Body<Spec>> {
  const { request } = reply;
  const announced = Number(request.headers['content-length'] ?? 0);
  const framing = request.isMultipart() ? MAX_SPEC_BYTES + limits.maxLayers * PART_FRAMING_BYTES : 0;
  if (announced - framing > limits.maxUploadBytes) checkUploadSize(limits, announced);
  inviteUpload(reply.raw);

  const form = request.isMultipart()
    ? await readForm(request, spool, limits, partNames, readSpec).catch((cause: Error) => {
        if (cause instanceof TexkilnError) throw cause;
        const detail = `the multipart body is malformed or cut short (${cause.message}); check its boundary`;
        throw new TexkilnError('bad-request', detail, { cause });
      })
    : { inputs: [await spoolFile(request.raw, spool, limits)], parts: {} };
  return { ...form, upload: uploadOf(spool, form) };
}

/** Reads a job's body. A `spec` part adds to the options that the URL gave. */
export async function readUpload(
  reply: FastifyReply,
  spool: Spool,
  job: Job,
  limits: Limits,
): Promise<{ job: Job; upload: Upload }> {
  const partNames = Object.keys(partsOf(job.op));
  const readSpec = (bytes: Uint8Array): Job => withSpec(job, parseSpec(bytes));
  const { spec = job, inputs, upload } = await readBody(reply, spool, limits, partNames, readSpec);
  if (inputs.length === 0) {
    throw new TexkilnError(
      'bad-request',
      'the form has no "image" part; add one, as with -F image=@wood.png',
    );
  }
  return { job: spec, upload };
}
