import cors from '@fastify/cors';
import type { FastifyInstance } from 'fastify';
import { REPORT_HEADERS } from '../routes/results.ts';
import { RATE_HEADERS } from './rate-limit.ts';

const OTHER_HEADERS = [
  'ETag',
  'Location',
  'Retry-After',
  'Texkiln-Compare',
  'Texkiln-Difference',
  'X-Request-Id',
];

/** Registered before the keys are checked: a preflight has none, and a page must be able to read a 401. */
export async function allowOrigins(app: FastifyInstance, origins: string[]): Promise<void> {
  await app.register(cors, {
    origin: origins.includes('*') ? '*' : origins,
    methods: ['GET', 'HEAD', 'POST', 'DELETE'],
    exposedHeaders: [...Object.keys(REPORT_HEADERS), ...RATE_HEADERS, ...OTHER_HEADERS],
    maxAge: 3600,
    strictPreflight: false,
  });
}
