import type { FastifyInstance } from 'fastify';
import type { Limits } from '../core/limits.ts';
import type { Engine } from '../engine/index.ts';
import type { QueueProducer, Task } from '../jobs/queue.ts';
import { joinBatches, startBatches, type BatchSettings } from '../jobs/service.ts';
import type { Store } from '../jobs/store.ts';
import { jobRoutes } from '../routes/jobs.ts';

interface BatchOptions {
  engine: Engine;
  limits: Limits;
  runSeconds: number;
  settings: BatchSettings;
  batchQueue: QueueProducer | undefined;
}

declare module 'fastify' {
  interface FastifyInstance {
    /** Queues the items of a batch that another process accepted. */
    addTasks(tasks: Task[]): void;
  }
}

/** Returns their store, which closes with the app. */
export async function addBatches(app: FastifyInstance, options: BatchOptions): Promise<Store> {
  const { engine, limits, runSeconds, settings, batchQueue } = options;
  const { memoryBudget: memory, log, metrics } = app;
  const runnerOptions = { engine, memory, runSeconds, log, ended: metrics.countItem.bind(metrics) };
  const service = await (batchQueue
    ? joinBatches(settings, batchQueue, log)
    : startBatches('server', settings, runnerOptions));
  app.decorate('addTasks', (tasks) => service.batches.addTasks(tasks));
  // Requests have had the time for draining. An item that is still running is safe in the store.
  app.addHook('onClose', () => service.close(0));
  // At the deadline for draining the port is closed, and requests that wait for the storage must end too.
  app.server.once('close', () => void service.close(0));
  await app.register(jobRoutes, {
    batches: service.batches,
    engine,
    limits,
    ttlSeconds: settings.ttlSeconds,
    countUpload: (bytes) => metrics.receivedBytes.inc(bytes),
  });
  return service.batches.store;
}
