import { afterAll, expect, test } from 'vitest';
import { ThreadPool } from '../../../engine/runtime/thread-pool.ts';

const threads = new ThreadPool(1);
afterAll(() => threads.close());

test('short work passes long work, which keeps its order', async () => {
  const order = [];
  let endFirst;
  const first = threads.use(() => new Promise((resolve) => (endFirst = resolve)));
  const long = ['second', 'third'].map((name) => threads.use(async () => order.push(name)));
  await threads.use(async () => order.push('short'), { short: true });
  endFirst();
  await Promise.all([first, ...long]);
  expect(order).toEqual(['short', 'second', 'third']);
});

test('a buffer moves to a thread only if the transfer list names it', async () => {
  const [kept, moved] = [new Uint8Array(64), new Uint8Array(64)];
  await threads.use((thread) => thread.call('compress', [[kept, moved], 1], [moved.buffer]));
  expect([kept.length, moved.length]).toEqual([64, 0]);
});

test('work that is cancelled while it waits gives its turn away', async () => {
  let endFirst;
  const first = threads.use(() => new Promise((resolve) => (endFirst = resolve)));
  const signal = AbortSignal.timeout(5);
  await expect(threads.use(async () => 'ran', { signal })).rejects.toMatchObject({ name: 'TimeoutError' });
  endFirst();
  await first;
  expect(await threads.use(async () => 'ran')).toBe('ran');
});

test('a thread that took much working memory is replaced, since it would keep that', async () => {
  const lent = (loan?) => threads.use(async (thread) => thread, loan);
  const first = await lent();
  expect(await lent({ workingBytes: 2 ** 30 })).toBe(first);
  expect([first.alive, (await lent()).alive]).toEqual([false, true]);
});

test('retiring stops an idle thread, and spares one that is lent', async () => {
  const lent = await threads.use(async (thread) => (threads.retire(() => true), thread));
  expect(lent.alive).toBe(true);
  threads.retire((thread) => thread === lent);
  expect([lent.alive, await threads.use(async ({ alive }) => alive)]).toEqual([false, true]);
});
