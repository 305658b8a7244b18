import { expect, test } from 'vitest';
import { MemoryBudget } from '../../../engine/runtime/memory-budget.ts';

test('small jobs pass a large one that waits, but not for ever', async () => {
  const budget = new MemoryBudget(100);
  const first = await budget.reserve(50);
  const large = budget.reserve(80);
  for (let job = 0; job < 4; job++) (await budget.reserve(25))();
  const late = budget.reserve(25);
  expect([budget.used, budget.waiting]).toEqual([50, 2]);
  first();
  first();
  expect([budget.used, budget.waiting]).toEqual([80, 1]);
  (await large)();
  (await late)();
  expect(budget.used).toBe(0);
});

test('a job over the budget runs alone, and a cancelled one leaves the queue', async () => {
  const budget = new MemoryBudget(100);
  const release = await budget.reserve(1000);
  await expect(budget.reserve(1, AbortSignal.timeout(1))).rejects.toMatchObject({ name: 'TimeoutError' });
  release();
  expect([budget.used, budget.waiting]).toEqual([0, 0]);
});
