import type { FastifyInstance, FastifyReply } from 'fastify';
import { refuse, TexkilnError } from '../core/errors.ts';
import { infoJson } from '../core/info-json.ts';
import type { Limits } from '../core/limits.ts';
import type { Engine } from '../engine/index.ts';
import { acceptUploads } from './body-parts.ts';
import type { RequestScope } from './context.ts';
import { parseSpec, type Query } from './job-spec.ts';
import { readUpload } from './uploads.ts';

function refuseOptions(options: object): void {
  const [name] = Object.keys(options);
  if (name !== undefined) refuse(`info takes no options; leave out ${name}`);
}

export async function infoRoutes(
  app: FastifyInstance,
  { engine, limits }: { engine: Engine; limits: Limits },
): Promise<void> {
  async function answer(reply: FastifyReply, scope: RequestScope): Promise<void> {
    const readSpec = (bytes: Uint8Array): void => refuseOptions(parseSpec(bytes));
    const { upload, fields } = await scope.receive((spool) => readUpload(reply, spool, limits, [], readSpec));
    if (fields.length !== 1)
      throw new TexkilnError(
        'bad-request',
        `info describes one file, and the form has ${fields.length}; send one "image" part`,
      );
    const release = await scope.reserve(upload.byteLength);
    try {
      const { inputs } = await upload.load();
      reply.send(infoJson(await engine.inspect(inputs[0])));
    } finally {
      release();
    }
    await scope.sent();
  }

  await acceptUploads(app);
  app.post<{ Querystring: Query }>('/v1/info', async (request, reply) => {
    refuseOptions(request.query);
    return app.admit(reply, (scope) => answer(reply, scope));
  });
}
