import type { BudgetedEngine } from '../assets/lazy-engine.ts';
import { WeightedSemaphore } from '../engine/runtime/index.ts';
import { readEngineConfig, readMemoryBudget } from '../server/config.ts';

/** The engine is imported here, so that help and usage errors do not wait for it. */
export async function openOneShotEngine(): Promise<BudgetedEngine> {
  const config = readEngineConfig(process.env);
  const memory = new WeightedSemaphore(readMemoryBudget(process.env));
  const { openEngine } = await import('../server/open-engine.ts');
  return { engine: await openEngine({ ...config, oneShot: true }), limits: config.limits, memory };
}

export async function withEngine<Value>(use: (opened: BudgetedEngine) => Promise<Value>): Promise<Value> {
  const opened = await openOneShotEngine();
  try {
    return await use(opened);
  } finally {
    await opened.engine.close();
  }
}
