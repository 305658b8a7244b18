import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { runWithinBudget } from '../../../engine/run/within-budget.ts';
import { WeightedSemaphore } from '../../../engine/runtime/semaphore.ts';
import { collectGarbage } from '../../../server/garbage.ts';

/** Its files weigh 10, and are the number of the read that gave them. It gives what it ran with. */
function jobOn(memory, memoryBytes, steps = {}) {
  let reads = 0;
  return runWithinBudget({
    files: { byteLength: 10, load: async () => ({ read: ++reads }) },
    reserve: (bytes) => memory.acquire(bytes),
    plan: async (files) => ({ memoryBytes, read: files.read, key: () => files }),
    run: async (files, plan) => ({ read: files.read, planned: plan.read, held: memory.used }),
    ...steps,
  });
}

test('a job that need not wait reads its files once, and reserves for them and then for its plan', async () => {
  const memory = new WeightedSemaphore(100);
  const reserve = vi.fn((bytes) => memory.acquire(bytes));
  expect(await jobOn(memory, 50, { reserve })).toEqual({ read: 1, planned: 1, held: 60 });
  expect(reserve.mock.calls).toMatchObject([[10], [60, { memoryBytes: 50, read: 1 }]]);
  expect(memory.used).toBe(0);
});

test('a job that waits holds neither budget nor files, and plans those that it reads again', async () => {
  const memory = new WeightedSemaphore(100);
  const release = await memory.acquire(50);
  const job = jobOn(memory, 50);
  await setImmediate();
  expect([memory.used, memory.waiting]).toEqual([50, 1]);
  collectGarbage();
  release();
  expect(await job).toEqual({ read: 2, planned: 2, held: 60 });
});

test('jobs whose files fill the budget, and which each need more than all of it, run one at a time', async () => {
  const memory = new WeightedSemaphore(30);
  let running = 0;
  async function run() {
    const beside = running++;
    await setImmediate();
    running--;
    return beside;
  }
  expect(await Promise.all([1, 2, 3, 4].map(() => jobOn(memory, 1000, { run })))).toEqual([0, 0, 0, 0]);
});

test('a job that its plan settles does not wait to run', async () => {
  const memory = new WeightedSemaphore(100);
  await memory.acquire(50);
  expect(await jobOn(memory, 1000, { withoutRunning: async () => 'cached' })).toBe('cached');
  expect(memory.used).toBe(50);
});

test.each(['plan', 'withoutRunning', 'run'])('a failure in %s gives the memory back', async (step) => {
  const memory = new WeightedSemaphore(100);
  await expect(jobOn(memory, 50, { [step]: () => Promise.reject(new Error('no')) })).rejects.toThrow('no');
  expect(memory.used).toBe(0);
});
