import { STATUSES } from '../jobs/status.ts';
import { PART_NAMES } from './jobs-upload.ts';

const TEXT = { type: 'string' };
const COUNT = { type: 'integer' };
const TIME = { type: 'string', format: 'date-time' };
const FILE = { type: 'string', format: 'binary' };
const STATUS = { type: 'string', enum: STATUSES };

function object(properties: object, required?: string[]): object {
  return { type: 'object', required, properties };
}

const ITEM = object(
  {
    name: TEXT,
    status: STATUS,
    finishedAt: TIME,
    result: object({ url: TEXT, contentType: TEXT, byteLength: COUNT }),
    report: { type: 'object' },
    error: object({ code: TEXT, detail: TEXT }),
  },
  ['name', 'status'],
);

const BATCH = object(
  {
    id: TEXT,
    status: STATUS,
    createdAt: TIME,
    finishedAt: TIME,
    expiresAt: TIME,
    progress: object(Object.fromEntries(['total', ...STATUSES].map((name) => [name, COUNT]))),
    items: { type: 'array', items: ITEM },
  },
  ['id', 'status', 'createdAt', 'progress', 'items'],
);

const FORM = object(
  {
    spec: {
      type: 'string',
      description:
        'JSON: one job for every image, or a list of jobs that each have inputs, and may have parts and a name.',
      example: '{"op":"mips"}',
    },
    image: { type: 'array', items: FILE },
    ...Object.fromEntries(PART_NAMES.map((name) => [name, FILE])),
  },
  ['spec', 'image'],
);

export function jobPaths(problem: object): object {
  const batch = (description: string): object => ({
    description,
    content: { 'application/json': { schema: BATCH } },
  });
  const inPath = (name: string): object => ({ name, in: 'path', required: true, schema: TEXT });
  const route = (operationId: string, summary: string, parameters: object[], responses: object): object => ({
    operationId,
    summary,
    tags: ['batches'],
    parameters,
    responses: { ...responses, default: problem },
  });
  const key = { name: 'Idempotency-Key', in: 'header', description: 'Makes a retry safe.', schema: TEXT };
  const accepted = { ...batch('The batch is stored.'), headers: { Location: { schema: TEXT } } };
  return {
    '/v1/jobs': {
      post: {
        ...route('createBatch', 'Start a batch', [key], { 202: accepted }),
        requestBody: { required: true, content: { 'multipart/form-data': { schema: FORM } } },
      },
    },
    '/v1/jobs/{id}': {
      get: route('getBatch', 'Progress, reports and errors', [inPath('id')], { 200: batch('The batch.') }),
      delete: route('deleteBatch', 'Cancel a batch, or remove one that has ended', [inPath('id')], {
        200: batch('Its unfinished items are cancelled.'),
        204: { description: 'It is removed.' },
      }),
    },
    '/v1/jobs/{id}/results/{name}': {
      get: route('getBatchResult', "An item's file", [inPath('id'), inPath('name')], {
        200: { description: 'The result.', content: { '*/*': { schema: FILE } } },
        304: { description: 'If-None-Match holds its ETag.' },
      }),
    },
  };
}
