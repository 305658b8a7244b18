import { expect, test } from 'vitest';
import { WeightedSemaphore } from '../../../engine/runtime/semaphore.ts';

test('small jobs pass a large one that waits, but not for ever', async () => {
  const semaphore = new WeightedSemaphore(100);
  const first = await semaphore.acquire(50);
  const large = semaphore.acquire(80);
  for (let job = 0; job < 4; job++) (await semaphore.acquire(25))();
  const late = semaphore.acquire(25);
  expect([semaphore.used, semaphore.waiting]).toEqual([50, 2]);
  first();
  first();
  expect([semaphore.used, semaphore.waiting]).toEqual([80, 1]);
  (await large)();
  (await late)();
  expect(semaphore.used).toBe(0);
});

test('a job over the whole size runs alone, and a cancelled one leaves the queue', async () => {
  const semaphore = new WeightedSemaphore(100);
  const release = await semaphore.acquire(1000);
  await expect(semaphore.acquire(1, AbortSignal.timeout(1))).rejects.toMatchObject({ name: 'TimeoutError' });
  release();
  expect([semaphore.used, semaphore.waiting]).toEqual([0, 0]);
});
