import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createClient } from '../../client/index.ts';
import { clientOf, MIPS, until } from '../jobs/client.ts';
import { startEmbedded, VERSION_1_PATH, version1Folder } from '../jobs/embedded.ts';
import { useEngine } from '../support/engine.ts';
import { checkerPng, expectProblem } from './service.ts';

const shared = useEngine({ threads: 1, oneShot: true });
const start = (settings?) => startEmbedded(shared, { batches: { concurrency: 0 }, ...settings });
const ONE = [['a.png', await checkerPng(4)]];
const idsOf = ({ batches }) => batches.map(({ id }) => id);

test("pages hold a key's own batches, the newest first, and keep their place while batches come and go", async () => {
  const { url } = await start({ apiKeys: ['first', 'second'] });
  const [owner, other] = ['first', 'second'].map((key) => clientOf(url, { 'X-API-Key': key }));
  const { batches } = createClient({ url, apiKey: 'first' });
  expect(await batches.list()).toEqual({ batches: [] });
  const ids = [];
  for (let n = 0; n < 5; n++) {
    ids.unshift(basename(await owner.submit(MIPS, [...ONE, ...ONE])));
    await other.submit(MIPS, ONE);
    await sleep(2);
  }
  await batches.delete(ids[0]);
  const first = await batches.list({ limit: 2 });
  expect(first.batches).toEqual([
    { id: ids[0], createdAt: (await batches.get(ids[0])).createdAt, total: 2, unfinished: 0 },
    { id: ids[1], createdAt: expect.any(String), total: 2, unfinished: 2 },
  ]);
  for (const _ of ['cancel', 'remove']) await batches.delete(ids[1]);
  const newest = basename(await owner.submit(MIPS, ONE));
  const rest = await batches.list({ limit: 3, cursor: first.nextCursor });
  expect([idsOf(rest), rest.nextCursor]).toEqual([ids.slice(2), undefined]);
  expect(idsOf(await batches.list())).toEqual([newest, ...ids.toSpliced(1, 1)]);
});

test('an expired batch is not listed', async () => {
  const server = await start({ batches: { ttlSeconds: 0.01, sweepSeconds: 86400 } });
  await server.submit(MIPS, ONE);
  await until(async () => expect(await server.state('/v1/jobs')).toEqual({ batches: [] }));
});

test('a sweep adds the batches of the first release', async () => {
  const server = await start({ folder: version1Folder() });
  const listed = { id: basename(VERSION_1_PATH), total: 5, unfinished: 2 };
  await until(async () => expect((await server.state('/v1/jobs')).batches).toMatchObject([listed]));
});

test.each([
  ['limit=101', /limit/],
  ['cursor=abc', /nextCursor/],
  ['limt=1', /did you mean limit/],
  ['limit=1&limit=2', /more than once/],
])('?%s is refused', async (query, detail) => {
  await expectProblem(await (await start()).call(`/v1/jobs?${query}`), 400, 'bad-option', detail);
});
