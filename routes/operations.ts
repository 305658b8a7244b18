import type { FastifyInstance, FastifyReply } from 'fastify';
import { OPERATION_NAMES, type Job } from '../core/job.ts';
import type { Limits } from '../core/limits.ts';
import type { Engine, Result } from '../engine/index.ts';
import { discard, runWithinBudget } from '../engine/internal.ts';
import type { RequestScope, UploadedFile } from './context.ts';
import { jobFromQuery, type Query } from './job-spec.ts';
import { clientHas, sendNotModified, sendResult } from './results.ts';
import { acceptUploads, readUpload } from './uploads.ts';

/** An upload may be as large as its result, and `result.release()` leaves a job's inputs alone. */
function release(result: Result, inputs: UploadedFile[]): void {
  result.release();
  for (const { bytes } of inputs) discard(bytes.buffer);
}

export async function operationRoutes(
  app: FastifyInstance,
  { engine, limits }: { engine: Engine; limits: Limits },
): Promise<void> {
  async function answer(reply: FastifyReply, scope: RequestScope, fromUrl: Job): Promise<void> {
    const { request } = reply;
    const { job, upload } = await scope.receive((spool) => readUpload(reply, spool, fromUrl, limits));
    // With verify or strict the client asks for a judgement, which only running the job gives.
    const conditional = 'if-none-match' in request.headers && !job.verify && !job.strict;
    let key: string | undefined;
    await runWithinBudget({
      files: upload,
      reserve: (bytes, plan) => scope.reserve(bytes, plan),
      plan: ({ inputs, parts }) => engine.plan(job, inputs, { parts }),
      async withoutRunning(plan) {
        if (conditional) key = await plan.key();
        if (!key || !clientHas(request, key)) return undefined;
        sendNotModified(reply, key);
        return 304;
      },
      async run({ inputs, parts }, plan) {
        const result = await scope.compute((signal) => engine.run(job, inputs, { signal, parts }));
        sendResult(reply, result, key ?? (await result.key()));
        const finished = { job, upload, memoryBytes: plan.memoryBytes, result };
        const [whole] = await Promise.all([scope.sent(), app.jobFinished(finished, request, scope)]);
        // The stream of an answer that was cut short may still read on.
        if (whole) release(result, inputs);
        return 200;
      },
    });
  }

  await acceptUploads(app);
  for (const op of OPERATION_NAMES) {
    app.post<{ Querystring: Query }>(`/v1/${op}`, async (request, reply) => {
      const job = jobFromQuery(op, request.query);
      return app.admit(reply, (scope) => answer(reply, scope, job));
    });
  }
}
