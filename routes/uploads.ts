// One job's body: its files go to the request's spool.

import type { FastifyReply } from 'fastify';
import { TexkilnError } from '../core/errors.ts';
import { traitsOf } from '../core/job.ts';
import { checkLimit, type Limits } from '../core/limits.ts';
import { readParts } from './body-parts.ts';
import type { Files, Upload } from './context.ts';
import type { Spool } from './spool.ts';

/** Where a file lies in the spool. */
interface Span {
  field: string;
  name?: string;
  start: number;
  end: number;
}

function checkField(field: string, earlier: Span[], partNames: string[], limits: Limits): void {
  const count = earlier.filter((span) => span.field === field).length + 1;
  if (field === 'image') return checkLimit(limits, 'maxLayers', 'image part count', count);
  if (!partNames.includes(field)) {
    throw new TexkilnError(
      'bad-request',
      `the form has a part named ${JSON.stringify(field)}; ` +
        'send each file as an "image" part, and options as JSON in a "spec" part or in the query' +
        (partNames.length > 0 ? `; the other parts are ${partNames.join(', ')}` : ''),
    );
  }
  if (count > 1) throw new TexkilnError('bad-request', `the form has two ${field} parts; send one`);
}

async function loadFiles(spool: Spool, spans: Span[]): Promise<Files> {
  const files: Files = { inputs: [], parts: {} };
  for (const { field, name, start, end } of spans) {
    const file = { name, bytes: await spool.read(start, end) };
    if (field === 'image') files.inputs.push(file);
    else files.parts[field] = file;
  }
  return files;
}

/** `fields` has the name of each file's part. `urlOp` is the operation, if the URL names it. */
export async function readUpload<Spec>(
  reply: FastifyReply,
  spool: Spool,
  limits: Limits,
  partNames: string[],
  readSpec: (bytes: Uint8Array) => Spec,
  urlOp?: string,
): Promise<{ spec?: Spec; fields: string[]; upload: Upload }> {
  const spans: Span[] = [];
  const spec = await readParts(reply, limits, {
    mostFiles: limits.maxLayers,
    readSpec,
    specRemedy: 'it holds only options',
    async readFile(field, name, chunks) {
      checkField(field, spans, partNames, limits);
      const start = spool.byteLength;
      for await (const chunk of chunks) await spool.append(chunk);
      spans.push({ field, name, start, end: spool.byteLength });
    },
  });
  // An empty body is an empty file, unless the operation takes no input.
  if (!reply.request.isMultipart() && spool.byteLength === 0 && traitsOf({ op: urlOp }).takesNoInput)
    spans.pop();
  const upload = { byteLength: spool.byteLength, load: () => loadFiles(spool, spans) };
  return { spec, fields: spans.map(({ field }) => field), upload };
}
