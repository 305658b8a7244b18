import type { FastifyInstance } from 'fastify';
import type { Engine } from '../engine/index.ts';
import { sendProblem } from './problems.ts';

export function statusRoutes(app: FastifyInstance, engine: Engine, isStopping: () => boolean): void {
  function whyNotReady(): string | undefined {
    if (isStopping()) return 'the server is shutting down';
    if (engine.health().gpu === 'reopening') return 'the GPU was lost, and has not been opened again yet';
    return undefined;
  }

  // Probes come every few seconds, and would drown the log.
  app.get('/healthz', { logLevel: 'warn' }, () => ({ status: 'ok' }));
  app.get('/readyz', { logLevel: 'warn' }, (_request, reply) => {
    const detail = whyNotReady();
    if (detail) sendProblem(reply, { code: 'backend-unavailable', detail });
    else reply.send({ status: 'ready' });
  });
  app.get('/v1/capabilities', () => engine.capabilities());
}
