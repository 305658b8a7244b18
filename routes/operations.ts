import type { FastifyInstance, FastifyReply } from 'fastify';
import { OPERATION_NAMES, partsOf, type Job } from '../core/job.ts';
import type { Limits } from '../core/limits.ts';
import type { Engine, Result } from '../engine/index.ts';
import { discard, runWithinBudget } from '../engine/internal.ts';
import type { CachedResult, ResultCache } from '../jobs/result-cache.ts';
import { checkImages } from '../jobs/spec.ts';
import { acceptUploads } from './body-parts.ts';
import { slotIn } from './cached-results.ts';
import type { RequestScope, UploadedFile } from './context.ts';
import { clientHas, etagOf } from './etags.ts';
import { jobFromQuery, parseSpec, withSpec, type Query } from './job-spec.ts';
import { sendNotModified, sendResult } from './results.ts';
import { readUpload } from './uploads.ts';

/** An upload may be as large as its result, and `result.release()` leaves a job's inputs alone. */
function release(result: Result, inputs: UploadedFile[]): void {
  result.release();
  for (const { bytes } of inputs) discard(bytes.buffer);
}

export async function operationRoutes(
  app: FastifyInstance,
  { engine, limits, cache }: { engine: Engine; limits: Limits; cache?: ResultCache },
): Promise<void> {
  async function answer(reply: FastifyReply, scope: RequestScope, fromUrl: Job): Promise<void> {
    const { request } = reply;
    const partNames = Object.keys(partsOf(fromUrl.op));
    const readSpec = (bytes: Uint8Array): Job => withSpec(fromUrl, parseSpec(bytes));
    const body = await scope.receive((spool) =>
      readUpload(reply, spool, limits, partNames, readSpec, fromUrl.op),
    );
    const { upload, fields, spec: job = fromUrl } = body;
    checkImages(job, fields.includes('image'));
    // With verify, strict or minPsnr the client asks for a judgement, which only running the job gives.
    const judged = job.verify || job.strict || job.minPsnr !== undefined;
    const conditional = 'if-none-match' in request.headers && !judged;
    let etag: string | undefined;
    await runWithinBudget({
      files: upload,
      reserve: (bytes, plan) => scope.reserve(bytes, plan),
      async plan({ inputs, parts }) {
        return { ...(await engine.plan(job, inputs, { parts })), names: inputs.map(({ name }) => name) };
      },
      async withoutRunning(plan) {
        if (conditional) etag = await etagOf(job, plan, plan.names);
        if (!etag || !clientHas(request, etag)) return undefined;
        sendNotModified(reply, etag);
        return 304;
      },
      async run({ inputs, parts }, plan) {
        const slot = cache && (await slotIn(cache, request.clientId, job, plan));
        // The cache is read in the job's turn, since the memory that the job reserves is what bounds its result.
        const result = await scope.compute<Result | CachedResult>(
          async (signal) => (await slot?.find()) ?? engine.run(job, inputs, { signal, parts }),
        );
        const computed = 'release' in result;
        if (cache) reply.header('Texkiln-Cache', computed ? 'miss' : 'hit');
        await sendResult(reply, result, etag ?? (await etagOf(job, plan, plan.names)));
        if (!computed) {
          await Promise.all([scope.sent(), slot?.keep(result)]);
          return 200;
        }
        const finished = {
          job,
          upload,
          memoryBytes: plan.memoryBytes,
          workingBytes: plan.workingBytes,
          result,
        };
        const [whole] = await Promise.all([
          scope.sent(),
          app.jobFinished(finished, request, scope),
          slot?.keep(result),
        ]);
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
