import type { FastifyInstance, FastifyReply } from 'fastify';
import { OPERATION_NAMES, type Job } from '../core/job.ts';
import type { Limits } from '../core/limits.ts';
import type { Engine } from '../engine/index.ts';
import type { Ticket } from './context.ts';
import { jobFromQuery, type Query } from './job-spec.ts';
import { clientHas, sendNotModified, sendResult } from './results.ts';
import { acceptUploads, readUpload } from './uploads.ts';

export async function operationRoutes(
  app: FastifyInstance,
  { engine, limits }: { engine: Engine; limits: Limits },
): Promise<void> {
  async function answer(reply: FastifyReply, ticket: Ticket, fromUrl: Job): Promise<void> {
    const { request } = reply;
    const { job, upload } = await ticket.receive((spool) => readUpload(reply, spool, fromUrl, limits));
    // With verify or strict the client asks for a judgement, which only running the job gives.
    const conditional = 'if-none-match' in request.headers && !job.verify && !job.strict;
    const { memoryBytes, key } = await ticket.inspect(upload, async ({ inputs, parts }) => {
      const plan = await engine.plan(job, inputs, { parts });
      return { memoryBytes: plan.memoryBytes, key: conditional ? await plan.key() : undefined };
    });
    if (key && clientHas(request, key)) return sendNotModified(reply, key);

    const result = await ticket.run(upload, memoryBytes, async (files, signal) => {
      const made = await engine.run(job, files.inputs, { signal, parts: files.parts });
      ticket.freeAfterwards(made, files);
      return made;
    });
    sendResult(reply, result, key ?? (await result.key()));
    ticket.keepFor(app.jobFinished({ job, upload, memoryBytes, result }, request));
  }

  await acceptUploads(app);
  for (const op of OPERATION_NAMES) {
    app.post<{ Querystring: Query }>(`/v1/${op}`, async (request, reply) => {
      const job = jobFromQuery(op, request.query);
      return app.admit(reply, (ticket) => answer(reply, ticket, job));
    });
  }
}
