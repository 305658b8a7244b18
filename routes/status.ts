import type { FastifyInstance } from 'fastify';
import type { Engine } from '../engine/index.ts';
import { sendProblem } from './problems.ts';

export function statusRoutes(app: FastifyInstance, engine: Engine): void {
  let closing = false;
  app.addHook('preClose', (done) => {
    closing = true;
    done();
  });

  // Probes come every few seconds, and would drown the log.
  app.get('/healthz', { logLevel: 'warn' }, () => ({ status: 'ok' }));
  app.get('/readyz', { logLevel: 'warn' }, (_request, reply) => {
    if (closing) sendProblem(reply, { code: 'backend-unavailable', detail: 'the server is shutting down' });
    else reply.send({ status: 'ready' });
  });
  app.get('/v1/capabilities', () => engine.capabilities());
}
