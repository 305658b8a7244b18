// All that a server counts as a whole, however many processes it has.

import { MemoryBudget, type Budget } from '../engine/runtime/index.ts';
import type { ServiceSettings } from './config.ts';
import { RateWindows, type RateWindow } from './rate-windows.ts';

/** The rest of the queue is kept for small jobs. */
const LARGE_SHARE = 0.75;
/** Enough to overlap their waits. Each one more lengthens a turn of the event loop, which probes wait for. */
const SMALL_JOBS_PER_WORKER = 2;

export type BudgetName =
  | 'memory'
  | 'places'
  | 'largePlaces'
  | 'planners'
  | 'smallJobs'
  | 'largeJobs'
  | 'spotChecks';

export interface Ledger {
  /** Only `memory` counts bytes. The others count requests. */
  budgets: Record<BudgetName, Budget>;
  /** Reserves one from a budget, or gives nothing if it would have to wait. */
  take(name: BudgetName): Promise<(() => void) | undefined>;
  countRequest(client: string): Promise<RateWindow>;
}

export function createBudgets(
  { memoryBudget, queueSize, workers }: ServiceSettings,
  create: (size: number, name: BudgetName) => Budget,
): Ledger['budgets'] {
  return {
    memory: create(memoryBudget, 'memory'),
    places: create(queueSize, 'places'),
    largePlaces: create(Math.ceil(queueSize * LARGE_SHARE), 'largePlaces'),
    planners: create(workers, 'planners'),
    smallJobs: create(workers * SMALL_JOBS_PER_WORKER, 'smallJobs'),
    largeJobs: create(workers, 'largeJobs'),
    spotChecks: create(1, 'spotChecks'),
  };
}

export function createLedger(settings: ServiceSettings): Ledger {
  const budgets = createBudgets(settings, (size) => new MemoryBudget(size));
  const windows = new RateWindows();
  return {
    budgets,
    take: async (name) => (budgets[name].used < budgets[name].bytes ? budgets[name].reserve(1) : undefined),
    countRequest: async (client) => windows.count(client),
  };
}
