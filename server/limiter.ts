// All that a server limits as a whole, however many processes it has.

import { WeightedSemaphore, type Release, type Semaphore } from '../engine/runtime/index.ts';
import type { ServiceSettings } from './config.ts';
import { RateWindows, type RateWindow } from './rate-windows.ts';

/** The rest of the queue is kept for small jobs. */
const LARGE_SHARE = 0.75;
/** Enough to overlap their waits. Each one more lengthens a turn of the event loop, which probes wait for. */
const SMALL_JOBS_PER_WORKER = 2;

export type SemaphoreName =
  | 'memory'
  | 'queueSlots'
  | 'largeQueueSlots'
  | 'planners'
  | 'smallJobs'
  | 'largeJobs'
  | 'spotChecks';

export interface Limiter {
  /** Only `memory` counts bytes. The others count requests. */
  semaphores: Record<SemaphoreName, Semaphore>;
  /** Acquires one, or gives nothing if it would have to wait. */
  tryAcquire(name: SemaphoreName): Promise<Release | undefined>;
  countRequest(client: string): Promise<RateWindow>;
}

export function createSemaphores(
  { memoryBudget, queueSize, workers }: ServiceSettings,
  create: (size: number, name: SemaphoreName) => Semaphore,
): Limiter['semaphores'] {
  return {
    memory: create(memoryBudget, 'memory'),
    queueSlots: create(queueSize, 'queueSlots'),
    largeQueueSlots: create(Math.ceil(queueSize * LARGE_SHARE), 'largeQueueSlots'),
    planners: create(workers, 'planners'),
    smallJobs: create(workers * SMALL_JOBS_PER_WORKER, 'smallJobs'),
    largeJobs: create(workers, 'largeJobs'),
    spotChecks: create(1, 'spotChecks'),
  };
}

export function createLimiter(settings: ServiceSettings): Limiter {
  const semaphores = createSemaphores(settings, (size) => new WeightedSemaphore(size));
  const windows = new RateWindows();
  return {
    semaphores,
    async tryAcquire(name) {
      const semaphore = semaphores[name];
      return semaphore.used < semaphore.size ? semaphore.acquire(1) : undefined;
    },
    countRequest: async (client) => windows.count(client),
  };
}
