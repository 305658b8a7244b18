import type { FastifyInstance } from 'fastify';
import type { Limits } from '../core/limits.ts';
import type { Engine } from '../engine/index.ts';
import { startBatches, type BatchSettings } from '../jobs/service.ts';
import { jobRoutes } from '../routes/jobs.ts';

interface BatchOptions {
  engine: Engine;
  limits: Limits;
  runSeconds: number;
  settings: BatchSettings;
}

export async function addBatches(app: FastifyInstance, options: BatchOptions): Promise<void> {
  const { engine, limits, runSeconds, settings } = options;
  const { memoryBudget: memory, log, metrics } = app;
  const workplace = { engine, memory, runSeconds, log, ended: metrics.countItem.bind(metrics) };
  const service = await startBatches('server', settings, workplace);
  // Requests have had the time for draining. An item that is still running is safe in the store.
  app.addHook('onClose', () => service.close(0));
  await app.register(jobRoutes, {
    batches: service.batches,
    engine,
    limits,
    ttlSeconds: settings.ttlSeconds,
    countUpload: (bytes) => metrics.receivedBytes.inc(bytes),
  });
}
