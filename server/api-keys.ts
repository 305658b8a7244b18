import { createHash, timingSafeEqual } from 'node:crypto';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { TexkilnError } from '../core/errors.ts';

export const ANONYMOUS = 'anonymous';

/** Stored jobs are filed under this, so it must never change. */
function digestOf(key: string): Buffer {
  return createHash('sha256').update(`texkiln client\n${key}`).digest();
}

/** Judged by the route that matched, so that no spelling of a path gets past. Pages and probes are public. */
function needsKey({ routeOptions: { url = '' } }: FastifyRequest): boolean {
  return url.startsWith('/v1/') || url === '/metrics';
}

function keyOf({ headers }: FastifyRequest): string | undefined {
  return /^bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? headers['x-api-key']?.toString();
}

/** Sets `request.clientId`. Without keys, every client is let in. */
export function requireApiKeys(app: FastifyInstance, keys: string[]): void {
  const known = keys.map(digestOf);
  app.decorateRequest('clientId', ANONYMOUS);
  if (known.length === 0) return;

  app.addHook('onRequest', async (request, reply) => {
    if (!needsKey(request)) return;
    const key = keyOf(request);
    const digest = digestOf(key ?? '');
    // Digests have one length, and every one is compared, so the time taken tells nothing.
    if (known.filter((other) => timingSafeEqual(other, digest)).length === 0) {
      reply.header('WWW-Authenticate', 'Bearer realm="texkiln"');
      const fault = key ? 'the API key is not one that this server knows' : 'this server needs an API key';
      throw new TexkilnError('unauthorized', `${fault}; send a valid one as "Authorization: Bearer KEY"`);
    }
    request.clientId = digest.toString('hex', 0, 16);
  });
}
