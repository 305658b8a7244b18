import { randomUUID } from 'node:crypto';
import fastify, { type FastifyBaseLogger, type FastifyInstance } from 'fastify';
import type { Limits } from '../core/limits.ts';
import type { Engine } from '../engine/index.ts';
import { defaultMemoryBudget, MemoryBudget } from '../engine/memory-budget.ts';
import { holdUploads } from '../routes/early-answers.ts';
import { openApiRoutes } from '../routes/openapi.ts';
import { operationRoutes } from '../routes/operations.ts';
import { handleError, handleMalformedHttp, handleUnknownRoute } from '../routes/problems.ts';
import { statusRoutes } from '../routes/status.ts';
import { verifyRoutes } from '../routes/verify.ts';
import { requireApiKeys } from './api-keys.ts';

export interface AppOptions {
  /** Stays the caller's to close. */
  engine: Engine;
  limits: Limits;
  logger?: FastifyBaseLogger;
  apiKeys?: string[];
  memoryBudget?: number;
}

export async function buildApp(options: AppOptions): Promise<FastifyInstance> {
  const { engine, limits, logger, apiKeys = [], memoryBudget = defaultMemoryBudget() } = options;
  const app = fastify({
    loggerInstance: logger,
    genReqId: () => randomUUID(),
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

  app.decorate('memoryBudget', new MemoryBudget(memoryBudget));
  requireApiKeys(app, apiKeys);

  statusRoutes(app, engine);
  await app.register(operationRoutes, { engine, limits });
  await app.register(verifyRoutes, { engine, limits });
  await app.register(openApiRoutes);
  return app;
}
