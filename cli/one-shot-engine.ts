import { availableParallelism } from 'node:os';
import type { BudgetedEngine } from '../assets/lazy-engine.ts';
import type { Threads } from '../engine/internal.ts';
import { ThreadPool, WeightedSemaphore } from '../engine/runtime/index.ts';
import { readEngineConfig, readMemoryBudget } from '../server/config.ts';
import { Variables } from '../server/variables.ts';

/**
 * The engine is imported here, so that help and usage errors do not wait for it. `startThread` is for a job that will
 * need one: it starts on another core meanwhile.
 */
export async function openOneShotEngine({ startThread = false } = {}): Promise<BudgetedEngine> {
  const env = new Variables(process.env);
  const { limits, threads: count = availableParallelism() } = readEngineConfig(env);
  const memory = new WeightedSemaphore(readMemoryBudget(env));
  const threads: Threads = new ThreadPool(count);
  if (startThread) threads.start(1);
  const { openEngine } = await import('../server/open-engine.ts');
  return { engine: await openEngine({ limits, oneShot: true }, threads), threads, limits, memory };
}

export async function withEngine<Value>(
  use: (opened: BudgetedEngine) => Promise<Value>,
  options?: { startThread: boolean },
): Promise<Value> {
  const opened = await openOneShotEngine(options);
  try {
    return await use(opened);
  } finally {
    await opened.engine.close();
  }
}
