import type { ServerResponse } from 'node:http';
import type { FastifyInstance } from 'fastify';
import { OPERATION_NAMES } from '../core/job.ts';
import type { Limits } from '../core/limits.ts';
import type { Engine } from '../engine/index.ts';
import { jobFromQuery, type Query } from './job-spec.ts';
import { sendResult } from './results.ts';
import { acceptUploads, readUpload } from './uploads.ts';

/** Watches the response, since a request also closes when its body has merely been read. */
export function disconnection(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  if (response.destroyed) controller.abort();
  response.once('close', () => {
    if (!response.writableFinished) controller.abort();
  });
  return controller.signal;
}

export async function operationRoutes(
  app: FastifyInstance,
  { engine, limits }: { engine: Engine; limits: Limits },
): Promise<void> {
  await acceptUploads(app);
  for (const op of OPERATION_NAMES) {
    app.post<{ Querystring: Query }>(`/v1/${op}`, async (request, reply) => {
      const signal = disconnection(reply.raw);
      const { job, inputs, parts } = await readUpload(reply, jobFromQuery(op, request.query), limits);
      return sendResult(reply, await engine.run(job, inputs, { signal, parts }));
    });
  }
}
