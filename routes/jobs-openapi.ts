import { integer, pattern } from '../core/option-types.ts';
import { FOLDER_PATTERN } from '../jobs/records.ts';
import { STATUSES } from '../jobs/status.ts';
import { PART_NAMES } from './jobs-upload.ts';

export const PAGE_SIZE = 20;
const LARGEST_PAGE = 100;
export const PAGE_OPTIONS = {
  limit: integer(1, LARGEST_PAGE, { description: 'The most batches in the page.' }),
  cursor: pattern(FOLDER_PATTERN, 'the nextCursor of a page', {
    description: 'Where the page before ended.',
  }),
};

const TEXT = { type: 'string' };
const COUNT = { type: 'integer' };
const TIME = { type: 'string', format: 'date-time' };
const FILE = { type: 'string', format: 'binary' };
const STATUS = { type: 'string', enum: STATUSES };

function object(properties: object, required?: string[]): object {
  return { type: 'object', required, properties };
}

const ERROR = object({ code: TEXT, detail: TEXT });

const ITEM = object(
  {
    name: TEXT,
    status: STATUS,
    finishedAt: TIME,
    result: object({ url: TEXT, contentType: TEXT, byteLength: COUNT }),
    report: { type: 'object' },
    error: ERROR,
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

const LISTED = object({ id: TEXT, createdAt: TIME, total: COUNT, unfinished: COUNT, error: ERROR }, [
  'id',
  'createdAt',
]);
const PAGE = object({ batches: { type: 'array', items: LISTED }, nextCursor: TEXT }, ['batches']);

const FORM = object(
  {
    spec: {
      type: 'string',
      description:
        'JSON: one job for every image, or a list of jobs that each have inputs, and may have parts and a name. brdf has no inputs.',
      example: '{"op":"mips"}',
    },
    image: { type: 'array', items: FILE },
    ...Object.fromEntries(PART_NAMES.map((name) => [name, FILE])),
  },
  ['spec'],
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
  const paging = [
    {
      name: 'limit',
      in: 'query',
      schema: { ...COUNT, minimum: 1, maximum: LARGEST_PAGE, default: PAGE_SIZE },
    },
    { name: 'cursor', in: 'query', description: 'The nextCursor of the page before.', schema: TEXT },
  ];
  return {
    '/v1/jobs': {
      get: route('listBatches', "This key's batches, the newest first", paging, {
        200: { description: 'A page of them.', content: { 'application/json': { schema: PAGE } } },
      }),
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
