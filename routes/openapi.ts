import swagger, { type StaticDocumentSpec } from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import type { FastifyInstance } from 'fastify';
import * as z from 'zod';
import { GLB } from '../assets/gltf/model.ts';
import { gltf } from '../assets/gltf/options.ts';
import { CONTAINERS } from '../core/containers.ts';
import { OPERATION_NAMES, OPERATIONS, traitsOf } from '../core/job.ts';
import { compare } from '../core/operations/compare.ts';
import type { Operation } from '../core/operations/operation.ts';
import { verify } from '../core/operations/verify.ts';
import { choice, type Option, type OptionHelp } from '../core/option-types.ts';
import { VERSION } from '../core/version.ts';
import { jobPaths } from './jobs-openapi.ts';
import { PROBLEM_STATUS, PROBLEM_TYPE } from './problems.ts';
import { MODEL_HEADERS, REPORT_HEADERS } from './results.ts';
import { WITH_DOWNLOADS } from './swagger-downloads.ts';

const TEXT = { type: 'string' };
const FILE = { type: 'string', format: 'binary' };
const JSON_CONTENT = { 'application/json': { schema: { type: 'object' } } };

const PROBLEM_SCHEMA = {
  type: 'object',
  required: ['type', 'title', 'status', 'code', 'detail'],
  properties: {
    type: TEXT,
    title: TEXT,
    status: { type: 'integer' },
    code: { ...TEXT, enum: Object.keys(PROBLEM_STATUS) },
    detail: { ...TEXT, description: 'The value at fault and the remedy.' },
  },
};

const PROBLEM_RESPONSE = {
  description: 'An RFC 9457 problem.',
  content: { [PROBLEM_TYPE]: { schema: { $ref: '#/components/schemas/Problem' } } },
};

const REPORT_OR_PICTURE = {
  description: 'The report, whether it passes or fails. With `Accept: image/png`, the difference image.',
  content: { ...JSON_CONTENT, 'image/png': { schema: FILE } },
};

function headerSchemas(headers: Record<string, { description: string }>): object {
  return Object.fromEntries(
    Object.entries(headers).map(([name, { description }]) => [name, { description, schema: TEXT }]),
  );
}

const RESULT_HEADERS = headerSchemas({
  ...REPORT_HEADERS,
  'Texkiln-Cache': { description: 'Where the server has a result cache: hit or miss.' },
  ETag: {
    description:
      'A digest of the inputs and the recipe. It is weak where the bytes may differ between machines.',
  },
});

const MODEL = {
  description: 'The model as a .glb. With `Accept: multipart/mixed`, the report as JSON and then the model.',
  headers: headerSchemas(MODEL_HEADERS),
  content: { [GLB.mediaType]: { schema: FILE }, 'multipart/mixed': { schema: FILE } },
};

/** The part that holds a route's input. */
function inputPart(op: string): Record<string, object> {
  if (op === 'gltf') return { model: { ...FILE, description: 'A .glb that holds all its files.' } };
  const description = op === 'compare' ? 'The two textures.' : 'One part a layer, face or slice, in order.';
  return { image: { type: 'array', items: FILE, description } };
}

function optionSchema(option: Option<unknown>): { description: string } {
  const generated = z.toJSONSchema(option, { target: 'openapi-3.0', unrepresentable: 'any' });
  const { description, defaultText, ...schema } = generated as typeof generated & OptionHelp;
  return { ...schema, description: defaultText ? `${description} Default: ${defaultText}.` : description };
}

function operationPath(op: string, operation: Operation, success?: object): object {
  const { summary, options, parts = {}, takesNoInput } = operation;
  const schemas = Object.entries(options).map(([name, option]) => [name, optionSchema(option)] as const);
  const form = {
    type: 'object',
    required: takesNoInput || 'candidate' in parts ? undefined : Object.keys(inputPart(op)),
    properties: {
      spec: {
        type: 'object',
        additionalProperties: false,
        properties: Object.fromEntries(schemas),
        example: {},
      },
      ...(!takesNoInput && inputPart(op)),
      ...Object.fromEntries(
        Object.entries(parts).map(([name, { description }]) => [name, { ...FILE, description }]),
      ),
    },
  };
  const types = Object.values(CONTAINERS).map(({ mediaType }) => mediaType);
  const files = Object.fromEntries(types.map((type) => [type, { schema: FILE }]));
  const post = {
    operationId: op,
    summary,
    tags: ['operations'],
    parameters: schemas.map(([name, { description, ...schema }]) => ({
      name,
      in: 'query',
      description,
      // In a query, values by slot are text.
      schema: op === 'gltf' && 'anyOf' in schema ? TEXT : schema,
    })),
    requestBody: {
      required: !takesNoInput,
      description: takesNoInput
        ? 'Nothing, or a form with a spec.'
        : 'The file under any Content-Type, or a form.',
      content: {
        ...(!takesNoInput && { 'application/octet-stream': { schema: FILE } }),
        'multipart/form-data': { schema: form },
      },
    },
    responses: {
      200: success ?? {
        description: 'The result. With `Accept: multipart/mixed`, the report as JSON and then the result.',
        headers: RESULT_HEADERS,
        content: {
          ...(traitsOf({ op }).givesJson === true ? JSON_CONTENT : files),
          'multipart/mixed': { schema: FILE },
        },
      },
      ...(success
        ? {}
        : { 304: { description: 'If-None-Match holds the ETag that the result would have.' } }),
      default: PROBLEM_RESPONSE,
    },
  };
  return { post };
}

/** It lists the options of the default operation. Another `op` takes its own. */
function verifyPath(): object {
  const op = choice(OPERATION_NAMES, {
    description: 'The operation to check. Its options apply here too, but backend defaults to gpu.',
    defaultText: 'mips',
  });
  const options = { op, ...verify.options, ...OPERATIONS.mips.options };
  return operationPath('verify', { ...verify, options }, REPORT_OR_PICTURE);
}

function infoPath(): object {
  const summary = "Show what a file's header says, without decoding it";
  return operationPath(
    'info',
    { summary, options: {} },
    { description: "The file's format, shape, bytes and recipe.", content: JSON_CONTENT },
  );
}

function statusPath(operationId: string, summary: string, content: object = JSON_CONTENT): object {
  const responses = { 200: { description: summary, content }, default: PROBLEM_RESPONSE };
  return { get: { operationId, summary, tags: ['status'], responses } };
}

function openApiDocument(): object {
  const operations = Object.entries(OPERATIONS).map(
    ([op, operation]) => [`/v1/${op}`, operationPath(op, operation)] as const,
  );
  return {
    openapi: '3.0.3',
    info: { title: 'texkiln', version: VERSION, description: 'Images in, GPU-ready textures out.' },
    paths: {
      '/v1/info': infoPath(),
      ...Object.fromEntries(operations),
      '/v1/verify': verifyPath(),
      '/v1/compare': operationPath('compare', compare, REPORT_OR_PICTURE),
      '/v1/gltf': operationPath('gltf', gltf, MODEL),
      ...jobPaths(PROBLEM_RESPONSE),
      '/v1/capabilities': statusPath('capabilities', 'Operations, formats, limits and backends'),
      '/metrics': statusPath('metrics', 'Prometheus metrics', { 'text/plain': { schema: TEXT } }),
      '/healthz': statusPath('health', 'The process is alive'),
      '/readyz': statusPath('readiness', 'The server takes jobs'),
    },
    // The empty entry: a server without keys asks for none.
    security: [{ apiKey: [] }, {}],
    components: {
      schemas: { Problem: PROBLEM_SCHEMA },
      securitySchemes: { apiKey: { type: 'http', scheme: 'bearer' } },
    },
  };
}

export async function openApiRoutes(app: FastifyInstance): Promise<void> {
  const document = openApiDocument() as StaticDocumentSpec['document'];
  await app.register(swagger, { mode: 'static', specification: { document } });
  await app.register(swaggerUi, {
    routePrefix: '/docs',
    theme: { title: 'texkiln API' },
    uiConfig: WITH_DOWNLOADS,
  });
  app.get('/openapi.json', () => document);
}
