import cors from '@fastify/cors';
import type { FastifyInstance } from 'fastify';

/** What a page may read unasked, and what is only for the browser itself. */
const NEEDS_NO_EXPOSING = /^(content-(type|length)|cache-control|connection|access-control-.*)$/;

/** Registered before the keys are checked: a preflight has none, and a page must be able to read a 401. */
export async function allowOrigins(app: FastifyInstance, origins: string[]): Promise<void> {
  await app.register(cors, {
    origin: origins.includes('*') ? '*' : origins,
    methods: ['GET', 'HEAD', 'POST', 'DELETE'],
    maxAge: 3600,
    strictPreflight: false,
  });
  app.addHook('onSend', (_request, reply, payload, done) => {
    if (reply.hasHeader('Access-Control-Allow-Origin')) {
      const names = Object.keys(reply.getHeaders()).filter((name) => !NEEDS_NO_EXPOSING.test(name));
      reply.header('Access-Control-Expose-Headers', names.join(', '));
    }
    done(null, payload);
  });
}
