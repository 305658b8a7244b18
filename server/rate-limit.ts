import type { FastifyInstance } from 'fastify';
import { TexkilnError } from '../core/errors.ts';
import { ANONYMOUS } from './api-keys.ts';
import type { Limiter } from './limiter.ts';

const RATE_HEADERS = ['RateLimit-Limit', 'RateLimit-Remaining', 'RateLimit-Reset'];

/** Counts requests under /v1/ by API key, or by address where there are no keys. */
export function limitRate(app: FastifyInstance, limiter: Limiter, perMinute: number): void {
  app.addHook('onRequest', async ({ routeOptions, clientId, ip }, reply) => {
    if (!routeOptions.url?.startsWith('/v1/')) return;
    const { requests, secondsLeft } = await limiter.countRequest(clientId === ANONYMOUS ? ip : clientId);
    const values = [perMinute, Math.max(perMinute - requests, 0), secondsLeft];
    for (const [index, name] of RATE_HEADERS.entries()) reply.header(name, values[index]);
    if (requests <= perMinute) return;
    throw new TexkilnError(
      'busy',
      `this client is over its ${perMinute} requests a minute (TEXKILN_RATE_LIMIT); try again in ${secondsLeft} s`,
      { data: { retryAfter: secondsLeft } },
    );
  });
}
