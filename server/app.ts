import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import fastify, { type FastifyBaseLogger, type FastifyInstance } from 'fastify';
import type { Limits } from '../core/limits.ts';
import type { Engine } from '../engine/index.ts';
import type { QueueProducer } from '../jobs/queue.ts';
import { ResultCache } from '../jobs/result-cache.ts';
import type { BatchSettings } from '../jobs/service.ts';
import { holdUploads } from '../routes/early-answers.ts';
import { openApiRoutes } from '../routes/openapi.ts';
import { gltfRoutes } from '../routes/gltf.ts';
import { infoRoutes } from '../routes/info.ts';
import { operationRoutes } from '../routes/operations.ts';
import { pageRoutes } from '../routes/page.ts';
import { handleError, handleMalformedHttp, handleUnknownRoute } from '../routes/problems.ts';
import { statusRoutes } from '../routes/status.ts';
import { compareRoutes } from '../routes/compare.ts';
import { verifyRoutes } from '../routes/verify.ts';
import { Admission } from './admission.ts';
import { requireApiKeys } from './api-keys.ts';
import { readBatchSettings } from './batch-config.ts';
import { addBatches } from './batches.ts';
import { Capacity } from './capacity.ts';
import { readServiceSettings, type ServiceSettings } from './config.ts';
import { allowOrigins } from './cors.ts';
import { watchDownload } from './download.ts';
import { createLimiter, type Limiter } from './limiter.ts';
import { Metrics, serveMetrics, type Readings } from './metrics.ts';
import { Queue } from './queue.ts';
import { limitRate } from './rate-limit.ts';
import { SpotChecks } from './spot-checks.ts';
import { Variables } from './variables.ts';

/** Node's own deadline covers every route. It comes later than admission's, whose answer says more. */
const UPLOAD_SLACK_SECONDS = 60;

/** What an app has in common with the server's other processes, if there are any. */
export interface Shared {
  limiter?: Limiter;
  readAllMetrics?: () => Promise<Readings[]>;
  /** Takes the items of batches, where another process runs them. */
  batchQueue?: QueueProducer;
}

export interface AppOptions extends Partial<ServiceSettings> {
  /** Stays the caller's to close. */
  engine: Engine;
  limits: Limits;
  logger?: FastifyBaseLogger;
  batches?: BatchSettings;
  shared?: Shared;
}

declare module 'fastify' {
  interface FastifyInstance {
    admission: Admission;
    metrics: Metrics;
  }
}

/** A client's own id is kept only if it is plain enough for any header or log. */
function requestId({ headers }: IncomingMessage): string {
  return /^[\w.:-]{1,64}$/.exec(String(headers['x-request-id'] ?? ''))?.[0] ?? randomUUID();
}

function createServer(logger: FastifyBaseLogger | undefined, settings: ServiceSettings): FastifyInstance {
  const app = fastify({
    loggerInstance: logger,
    trustProxy: settings.trustedProxies.length > 0 && settings.trustedProxies,
    genReqId: requestId,
    requestTimeout: Math.ceil(settings.uploadSeconds + UPLOAD_SLACK_SECONDS) * 1000,
    frameworkErrors: handleError,
    clientErrorHandler: handleMalformedHttp,
    // Fastify's own 503 is not a problem document.
    return503OnClosing: false,
    routerOptions: { ignoreTrailingSlash: true },
  });
  holdUploads(app.server);
  app.removeAllContentTypeParsers();
  app.setErrorHandler(handleError);
  app.setNotFoundHandler(handleUnknownRoute);
  app.addHook('onRequest', (request, reply, done) => {
    reply.headers({ 'X-Request-Id': request.id, 'X-Content-Type-Options': 'nosniff' });
    done();
  });
  return app;
}

/** Provides what routes/context.ts declares. */
function addAdmission(
  app: FastifyInstance,
  engine: Engine,
  limiter: Limiter,
  settings: ServiceSettings,
): void {
  const queue = new Queue(limiter);
  const capacity = new Capacity(limiter);
  const metrics = new Metrics(engine, queue, capacity);
  const context = { engine, settings, queue, capacity, metrics };
  const admission = new Admission(context);
  const spotChecks = new SpotChecks(engine, limiter.semaphores.spotChecks, context);

  app.decorate('metrics', metrics);
  app.decorate('admission', admission);
  app.decorate('memoryBudget', capacity.memory);
  app.decorate('admit', (reply, handle) => admission.admit(reply, handle));
  app.decorate('watchDownload', (reply) => void watchDownload(reply, context));
  app.decorate('verified', ({ backend, status }) =>
    metrics.countVerdict(backend === 'candidate' ? 'candidate' : 'request', status),
  );
  app.decorate('jobFinished', (finished, { log }, scope) => {
    metrics.countJob(finished.result.report);
    return spotChecks.consider(finished, scope, log);
  });
  app.addHook('preClose', (done) => {
    admission.state = 'closed';
    spotChecks.close();
    done();
  });
}

/** The engine has no log, and recovers without a word. */
function logFaults(app: FastifyInstance, engine: Engine): void {
  let seen = 0;
  app.addHook('onResponse', (_request, _reply, done) => {
    const health = engine.health();
    const count = health.gpuFaults + health.retries;
    if (count > seen) app.log.warn(health, 'a device or a worker thread failed');
    seen = count;
    done();
  });
}

export async function buildApp(options: AppOptions): Promise<FastifyInstance> {
  const unset = new Variables({});
  const { engine, limits, logger, batches = readBatchSettings(unset), shared = {}, ...given } = options;
  const settings = { ...readServiceSettings(unset), ...given };
  const { limiter = createLimiter(settings), readAllMetrics, batchQueue } = shared;
  const app = createServer(logger, settings);
  addAdmission(app, engine, limiter, settings);
  if (settings.corsOrigins.length > 0) await allowOrigins(app, settings.corsOrigins);
  requireApiKeys(app, settings.apiKeys);
  if (settings.rateLimit > 0) limitRate(app, limiter, settings.rateLimit);
  serveMetrics(app, app.metrics, readAllMetrics);
  logFaults(app, engine);

  statusRoutes(app, engine, () => app.admission.state !== 'open');
  await app.register(infoRoutes, { engine, limits });
  await app.register(verifyRoutes, { engine, limits });
  await app.register(compareRoutes, { engine, limits });
  await app.register(gltfRoutes, { engine, limits });
  const { runSeconds, resultCacheBytes } = settings;
  const store = await addBatches(app, { engine, limits, runSeconds, settings: batches, batchQueue });
  const cache = resultCacheBytes > 0 ? new ResultCache(store, resultCacheBytes, app.log) : undefined;
  await app.register(operationRoutes, { engine, limits, cache });
  await app.register(openApiRoutes);
  await app.register(pageRoutes);
  return app;
}
