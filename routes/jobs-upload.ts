// A batch's form: each file goes to the store as it arrives.

import type { FastifyReply } from 'fastify';
import { TexkilnError } from '../core/errors.ts';
import { OPERATION_NAMES, partsOf } from '../core/job.ts';
import type { Limits } from '../core/limits.ts';
import type { BatchUpload } from '../jobs/batch-upload.ts';
import { MAX_ITEMS, parseSpec, type Spec } from '../jobs/spec.ts';
import { readParts } from './body-parts.ts';
import { specJson } from './job-spec.ts';

const EXAMPLE = `as with -F 'spec={"op":"mips"}' -F image=@wood.png`;

export const PART_NAMES = [...new Set(OPERATION_NAMES.flatMap((op) => Object.keys(partsOf(op))))];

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

export async function readBatchForm(
  reply: FastifyReply,
  upload: BatchUpload,
  limits: Limits,
  signal: AbortSignal,
): Promise<Spec> {
  if (!reply.request.isMultipart())
    throw new TexkilnError('bad-request', `send a multipart form, ${EXAMPLE}`);
  const spec = await readParts(reply, limits, {
    mostFiles: MAX_ITEMS,
    readSpec: (bytes) => parseSpec(specJson(bytes, 'send a job or a list of items in UTF-8'), limits),
    specRemedy: 'send several batches',
    readFile(field, name, chunks) {
      checkField(field, upload);
      return upload.addFile(field, name, chunks);
    },
    signal,
  });
  await upload.stored();
  if (spec) return spec;
  throw new TexkilnError('bad-request', `the form has no "spec" part; add one, ${EXAMPLE}`);
}
