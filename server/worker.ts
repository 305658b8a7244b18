import { pino } from 'pino';
import { refuse } from '../core/errors.ts';
import { WeightedSemaphore } from '../engine/runtime/index.ts';
import { startBatches } from '../jobs/service.ts';
import { readServerConfig } from './config.ts';
import { openEngine } from './open-engine.ts';
import { stopSignal } from './serve.ts';
import type { Environment } from './variables.ts';

/** Runs the items of batches until SIGINT or SIGTERM. */
export async function work(env: Environment): Promise<void> {
  // A worker listens nowhere, so the rules for an address and its keys do not apply.
  const config = readServerConfig({ ...env, HOST: '', PORT: '', TEXKILN_AUTH: '', TEXKILN_API_KEYS: '' });
  const { limits, threads, service, batches: settings } = config;
  const remedy = 'without them, texkiln serve runs batches by itself';
  if (!settings.cluster) refuse(`a worker needs TEXKILN_REDIS_URL and the TEXKILN_S3_ settings; ${remedy}`);
  if (settings.concurrency === 0) refuse('TEXKILN_JOB_CONCURRENCY is 0; a worker needs 1 or more');

  const log = pino({ level: config.logLevel });
  for (const warning of config.warnings) log.warn(warning);
  const stopped = stopSignal();
  const engine = await openEngine({ limits, threads });
  try {
    const memory = new WeightedSemaphore(service.memoryBudget);
    const running = await startBatches('worker', settings, {
      engine,
      memory,
      log,
      runSeconds: service.runSeconds,
    });
    log.info({ concurrency: settings.concurrency, memoryBudget: memory.size }, 'ready');
    log.info({ signal: await stopped }, 'shutting down');
    await running.close(config.shutdownSeconds);
  } finally {
    await engine.close();
  }
}
