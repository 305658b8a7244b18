import rateLimit from '@fastify/rate-limit';
import type { FastifyInstance } from 'fastify';
import { TexkilnError } from '../core/errors.ts';
import { ANONYMOUS } from './api-keys.ts';

export const RATE_HEADERS = ['RateLimit-Limit', 'RateLimit-Remaining', 'RateLimit-Reset'];

/** Counts requests under /v1/ by API key, or by address where there are no keys. */
export async function limitRate(app: FastifyInstance, perMinute: number): Promise<void> {
  await app.register(rateLimit, { global: false });
  const count = app.createRateLimit({
    max: perMinute,
    timeWindow: 60_000,
    keyGenerator: ({ clientId, ip }) => (clientId === ANONYMOUS ? ip : clientId),
  });
  app.addHook('onRequest', async (request, reply) => {
    if (!request.routeOptions.url?.startsWith('/v1/')) return;
    const state = await count(request);
    if (state.isAllowed) return;
    const retryAfter = Math.max(state.ttlInSeconds, 1);
    const values = [perMinute, state.remaining, retryAfter];
    for (const [index, name] of RATE_HEADERS.entries()) reply.header(name, values[index]);
    if (!state.isExceeded) return;
    throw new TexkilnError(
      'busy',
      `this client is over its ${perMinute} requests a minute (TEXKILN_RATE_LIMIT); try again in ${retryAfter} s`,
      { data: { retryAfter } },
    );
  });
}
