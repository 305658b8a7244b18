import { Readable } from 'node:stream';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { refuse, TexkilnError } from '../core/errors.ts';
import { checkLimit, type Limits } from '../core/limits.ts';
import type { Engine } from '../engine/index.ts';
import { BatchUpload } from '../jobs/batch-upload.ts';
import type { Batches } from '../jobs/batches.ts';
import { inputBytes, loadFiles, type Batch, type Item } from '../jobs/records.ts';
import { readState, summarize, type BatchState, type ItemState } from '../jobs/status.ts';
import { StoreError } from '../jobs/store.ts';
import { acceptUploads } from './body-parts.ts';
import type { RequestScope } from './context.ts';
import { clientHas } from './etags.ts';
import type { Query } from './job-spec.ts';
import { readBatchForm } from './jobs-upload.ts';
import { withReportHeaders } from './results.ts';

interface JobRouteOptions {
  batches: Batches;
  engine: Engine;
  limits: Limits;
  ttlSeconds: number;
  countUpload: (bytes: number) => void;
}

type BatchRoute = { Params: { id: string; '*': string } };

/** Safe in a path and in an RFC 8187 header value. */
function escapeName(name: string): string {
  return encodeURIComponent(name).replaceAll(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
}

/** `curl -J` and some other clients read only the plain name. */
function attachmentNamed(name: string): string {
  const plain = name.replaceAll(/[^ -~]|["%/\\]/gu, '_');
  return `attachment; filename="${plain}"; filename*=UTF-8''${escapeName(name)}`;
}

/** Storage keys stay on the server. */
function showItem(id: string, item: ItemState): object {
  if (item.status !== 'succeeded') return item;
  const { contentType, byteLength } = item.result;
  return {
    ...item,
    result: { url: `/v1/jobs/${id}/results/${escapeName(item.name)}`, contentType, byteLength },
  };
}

function sendState(reply: FastifyReply, state: BatchState): FastifyReply {
  const items = state.items.map((item) => showItem(state.id, item));
  return reply.header('Cache-Control', 'no-store').send({ ...state, items });
}

function idempotencyKey({ headers }: FastifyRequest): string | undefined {
  const key = headers['idempotency-key']?.toString();
  if (key === undefined || /^.{1,255}$/.test(key)) return key;
  throw new TexkilnError('bad-request', 'Idempotency-Key must be 1 to 255 characters; a UUID will do');
}

export async function jobRoutes(app: FastifyInstance, options: JobRouteOptions): Promise<void> {
  const { batches, engine, limits, ttlSeconds, countUpload } = options;
  const { store } = batches;

  async function planningError(batch: Batch, item: Item): Promise<Error | undefined> {
    const { inputs, parts } = await loadFiles(store, batch, item);
    return engine.plan(batch.jobs[item.job], inputs, { parts }).then(
      () => undefined,
      (cause: Error) => cause,
    );
  }

  /** Options that contradict each other show only in a plan. A bad file fails just its own item, later. */
  async function checkJob(scope: RequestScope, batch: Batch, items: Item[]): Promise<void> {
    let refusal: TexkilnError | undefined;
    for (const item of items) {
      const byteLength = inputBytes(batch, item);
      if (byteLength > app.memoryBudget.size) continue;
      const release = await scope.reserve(byteLength);
      const error = await planningError(batch, item).finally(release);
      if (!error) return;
      if (error instanceof TexkilnError && error.code === 'bad-option')
        refusal ??= new TexkilnError('bad-option', `item ${JSON.stringify(item.name)}: ${error.message}`);
    }
    if (refusal) throw refusal;
  }

  async function receive(reply: FastifyReply, scope: RequestScope, key?: string): Promise<Batch> {
    const { clientId, log } = reply.request;
    const upload = new BatchUpload(store);
    const givenUp = new AbortController();
    try {
      const spec = await scope.receive(() => readBatchForm(reply, upload, limits, givenUp.signal), {
        held: false,
      });
      const draft = upload.draft(spec, clientId, key, ttlSeconds);
      for (const item of draft.items)
        checkLimit(limits, 'maxUploadBytes', "an item's byte count", inputBytes(draft, item));
      for (const index of draft.jobs.keys()) {
        const items = draft.items.filter(({ job }) => job === index);
        await checkJob(scope, draft, items);
      }
      return draft;
    } catch (error) {
      givenUp.abort();
      await upload.discard().catch((err: unknown) => log.error({ err }, 'a sweep will remove the upload'));
      throw error;
    } finally {
      for (const { byteLength } of upload.files) countUpload(byteLength);
    }
  }

  await acceptUploads(app);

  app.post<{ Querystring: Query }>('/v1/jobs', async (request, reply) => {
    if (Object.keys(request.query).length > 0)
      refuse('a batch takes no options in its URL; put them in the spec part');
    const key = idempotencyKey(request);
    return app.admit(reply, async (scope) => {
      const draft = await receive(reply, scope, key);
      const batch = await batches.accept(draft);
      const queued = batch.items.map(({ name }): ItemState => ({ name, status: 'queued' }));
      const state = batch === draft ? summarize(batch, queued) : await readState(store, batch);
      sendState(reply.code(202).header('Location', `/v1/jobs/${batch.id}`), state);
    });
  });

  app.get<BatchRoute>('/v1/jobs/:id', async ({ clientId, params }, reply) =>
    sendState(reply, await readState(store, await batches.find(clientId, params.id))),
  );

  app.delete<BatchRoute>('/v1/jobs/:id', async ({ clientId, params }, reply) => {
    const batch = await batches.find(clientId, params.id);
    if ((await batches.cancelOrRemove(batch)) === 'removed') return reply.code(204).send();
    return sendState(reply, await readState(store, batch));
  });

  // A wildcard, because the router limits a parameter to 100 characters.
  app.get<BatchRoute>('/v1/jobs/:id/results/*', async (request, reply) => {
    const { id, '*': name } = request.params;
    const { result, report } = await batches.result(await batches.find(request.clientId, id), name);
    const caching = { ETag: `"${result.etag}"`, 'Cache-Control': 'private, no-cache' };
    if (clientHas(request, caching.ETag)) return reply.code(304).headers(caching).send();
    const chunks = await store.read(result.key);
    if (!chunks) throw new StoreError('not-found', 'the result is no longer in storage; send the job again');
    app.watchDownload(reply);
    return withReportHeaders(reply, report)
      .type(result.contentType)
      .headers(caching)
      .header('Content-Length', result.byteLength)
      .header('Content-Disposition', attachmentNamed(name))
      .send(chunks instanceof Readable ? chunks : Readable.from(chunks, { objectMode: false }));
  });
}
