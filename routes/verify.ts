import type { FastifyInstance, FastifyReply } from 'fastify';
import { refuse, TexkilnError } from '../core/errors.ts';
import { OPERATION_NAMES, partsOf, traitsOf } from '../core/job.ts';
import type { Limits } from '../core/limits.ts';
import { parseCriteria, splitCriteria, verify, type VerifySpec } from '../core/operations/verify.ts';
import type { Engine, Verification } from '../engine/index.ts';
import { estimateVerify, runWithinBudget } from '../engine/internal.ts';
import { checkImages } from '../jobs/spec.ts';
import { acceptUploads } from './body-parts.ts';
import type { RequestScope } from './context.ts';
import { jobFromQuery, parseSpec, withSpec, type Query } from './job-spec.ts';
import { sampledHeader } from './results.ts';
import { readUpload } from './uploads.ts';
import { sendVerdict, wantsPicture } from './verdicts.ts';

/** The operation may be named after its parts have come, so the engine refuses those of another. */
const PART_NAMES = [
  ...new Set([verify.parts, ...OPERATION_NAMES.map(partsOf)].flatMap((parts) => Object.keys(parts))),
];

/** The options of the URL and of a `spec` part. Either may name the operation. */
function specOf(query: Query, given: Record<string, unknown> = {}): VerifySpec {
  const [urlCriteria, urlOptions] = splitCriteria(query);
  const [partCriteria, partOptions] = splitCriteria(given);
  const op = urlOptions.op ?? partOptions.op ?? 'mips';
  const job = withSpec(jobFromQuery(op as string, urlOptions), partOptions);

  const [first, second]: Record<string, unknown>[] = [urlCriteria, partCriteria].map(parseCriteria);
  const clash = Object.keys(first).find((name) => name in second && first[name] !== second[name]);
  if (clash) refuse(`${clash} differs between the URL and the spec part; give it once`);
  return { ...job, ...first, ...second };
}

function send(reply: FastifyReply, report: Verification): FastifyReply {
  reply.headers({ 'Texkiln-Verify': report.status, 'Texkiln-Backend': report.backend });
  if (report.sampled) reply.header('Texkiln-Verify-Sampled', sampledHeader(report));
  return sendVerdict(reply, report);
}

export async function verifyRoutes(
  app: FastifyInstance,
  { engine, limits }: { engine: Engine; limits: Limits },
): Promise<void> {
  async function answer(reply: FastifyReply, scope: RequestScope, query: Query): Promise<void> {
    const readSpec = (bytes: Uint8Array): VerifySpec => specOf(query, parseSpec(bytes));
    const body = await scope.receive((spool) =>
      readUpload(reply, spool, limits, PART_NAMES, readSpec, query.op?.toString()),
    );
    const { upload, fields, spec = specOf(query) } = body;
    if (traitsOf(spec).takesNoInput) checkImages(spec, fields.includes('image'));
    else if (!fields.includes('image') && !fields.includes('candidate'))
      throw new TexkilnError(
        'bad-request',
        'the form has no "image" part and no "candidate" part; add one or both',
      );
    const asked = wantsPicture(reply) ? { ...spec, difference: true } : spec;
    await runWithinBudget({
      files: upload,
      reserve: (bytes, plan) => scope.reserve(bytes, plan),
      plan: ({ inputs, parts }) => estimateVerify(asked, inputs, parts, limits),
      async run({ inputs, parts }) {
        const verification = await scope.compute((signal) => engine.verify(asked, inputs, { signal, parts }));
        app.verified(verification);
        send(reply, verification);
        await scope.sent();
      },
    });
  }

  await acceptUploads(app);
  app.post<{ Querystring: Query }>('/v1/verify', async (request, reply) => {
    const { query } = request;
    // Where the operation is known already, a bad option is refused before the upload.
    if (query.op !== undefined || !request.isMultipart()) specOf(query);
    return app.admit(reply, (scope) => answer(reply, scope, query));
  });
}
