import type { FastifyInstance, FastifyReply } from 'fastify';
import { TexkilnError } from '../core/errors.ts';
import type { Limits } from '../core/limits.ts';
import { parseCompareOptions } from '../core/operations/compare.ts';
import type { CompareOptions, Engine } from '../engine/index.ts';
import { estimateCompare, runWithinBudget } from '../engine/internal.ts';
import { acceptUploads } from './body-parts.ts';
import type { RequestScope } from './context.ts';
import { joinedOptions, parseSpec, type Query } from './job-spec.ts';
import { readUpload } from './uploads.ts';
import { sendVerdict, wantsPicture } from './verdicts.ts';

export async function compareRoutes(
  app: FastifyInstance,
  { engine, limits }: { engine: Engine; limits: Limits },
): Promise<void> {
  async function answer(reply: FastifyReply, scope: RequestScope, query: Query): Promise<void> {
    const readSpec = (bytes: Uint8Array): CompareOptions =>
      joinedOptions(parseCompareOptions, query, parseSpec(bytes));
    const body = await scope.receive((spool) => readUpload(reply, spool, limits, [], readSpec));
    const { upload, fields, spec = parseCompareOptions(query) } = body;
    if (fields.length !== 2)
      throw new TexkilnError(
        'bad-request',
        `compare takes two files, and the request has ${fields.length}; send a form with two "image" parts`,
      );
    const options = wantsPicture(reply) ? { ...spec, difference: true } : spec;
    await runWithinBudget({
      files: upload,
      reserve: (bytes, plan) => scope.reserve(bytes, plan),
      plan: ({ inputs }) => estimateCompare(options, inputs, limits),
      async run({ inputs }) {
        const report = await scope.compute((signal) => engine.compare(options, inputs, { signal }));
        sendVerdict(reply.header('Texkiln-Compare', report.status), report);
        await scope.sent();
      },
    });
  }

  await acceptUploads(app);
  app.post<{ Querystring: Query }>('/v1/compare', async (request, reply) => {
    // A bad option is refused before the upload.
    joinedOptions(parseCompareOptions, request.query);
    return app.admit(reply, (scope) => answer(reply, scope, request.query));
  });
}
