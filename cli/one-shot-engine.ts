import { availableParallelism } from 'node:os';
import type { BudgetedEngine } from '../assets/make-target.ts';
import type { Threads } from '../engine/internal.ts';
import { ThreadPool, WeightedSemaphore } from '../engine/runtime/index.ts';
import { readEngineConfig, readMemoryBudget } from '../server/config.ts';
import { openEngine } from '../server/open-engine.ts';
import { Variables } from '../server/variables.ts';

/** Lends an engine with the environment's settings, and closes it afterwards. */
export async function withEngine<Value>(use: (opened: BudgetedEngine) => Promise<Value>): Promise<Value> {
  const env = new Variables(process.env);
  const { limits, threads: count = availableParallelism() } = readEngineConfig(env);
  const memory = new WeightedSemaphore(readMemoryBudget(env));
  const threads: Threads = new ThreadPool(count);
  const engine = await openEngine({ limits, oneShot: true }, threads);
  return use({ engine, threads, limits, memory }).finally(() => engine.close());
}
