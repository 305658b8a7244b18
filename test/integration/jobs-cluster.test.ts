import { randomBytes, randomUUID } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { mapConcurrently } from '../../engine/runtime/index.ts';
import { S3Store } from '../../jobs/s3-store.ts';
import { MIPS, until } from '../jobs/client.ts';
import { startProcess, useLongBatch } from '../jobs/processes.ts';
import { kill, useRedis, useSeaweedFs } from '../jobs/programs.ts';
import { checkerPng, expectProblem } from '../routes/service.ts';

const redis = useRedis();
const s3 = useSeaweedFs();
const long = useLongBatch();
const files = [['a.png', await checkerPng(8)]];

/** A server that runs no items, under a prefix of its own. By default it sweeps only at its start. */
async function startCluster(serverEnv = {}) {
  const prefix = `${randomUUID()}/`;
  const env = {
    TEXKILN_REDIS_URL: redis.url(),
    TEXKILN_S3_ENDPOINT: s3.endpoint,
    TEXKILN_S3_BUCKET: s3.bucket,
    TEXKILN_S3_PREFIX: prefix,
    TEXKILN_S3_ACCESS_KEY_ID: s3.accessKeyId,
    TEXKILN_S3_SECRET_ACCESS_KEY: s3.secretAccessKey,
    TEXKILN_JOB_SWEEP_SECONDS: '86400',
  };
  return {
    server: await startProcess('serve', { ...env, TEXKILN_JOB_CONCURRENCY: '0', ...serverEnv }),
    startWorker: () => startProcess('worker', env),
    store: new S3Store({ ...s3, prefix }),
  };
}

/** Leaves the worker stopped, with some items done and one begun. */
function freezeMidItem(worker, server, path) {
  return until(async () => {
    worker.child.kill('SIGCONT');
    await server.state(path);
    worker.child.kill('SIGSTOP');
    await server.state(path);
    const { succeeded, running } = (await server.state(path)).progress;
    expect(Math.min(succeeded, running)).toBeGreaterThan(0);
  });
}

describe('the S3 store', () => {
  const open = (settings = {}) => new S3Store({ ...s3, prefix: `${randomUUID()}/`, ...settings });

  test.each([0, 8 << 20, (17 << 20) + 1])('keeps %i bytes', async (length) => {
    const [store, bytes] = [open(), randomBytes(length)];
    await store.put('a', [bytes.subarray(0, 1000), bytes.subarray(1000)]);
    expect((await buffer(await store.read('a'))).equals(bytes)).toBe(true);
  });

  test('keeps nothing of an upload that breaks off', async () => {
    const store = open();
    function* broken() {
      yield randomBytes(9 << 20);
      throw new Error('gone');
    }
    await expect(store.put('a', broken())).rejects.toThrow('gone');
    expect([await store.has('a'), await store.read('a')]).toEqual([false, undefined]);
  });

  test('gives a key to one of those who race for it', async () => {
    const store = open();
    const won = await Promise.all([0, 1, 2, 3, 4, 5].map((n) => store.create('a', Uint8Array.of(n))));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect([...(await buffer(await store.read('a')))]).toEqual([won.indexOf(true)]);
  });

  test('lists more than a page', async () => {
    const store = open();
    const names = Array.from({ length: 1005 }, (_, index) => String(index));
    await mapConcurrently(names, 16, (name) => store.put(`a/b/${name}`, []));
    expect(new Set(await store.list('a/b/'))).toEqual(new Set(names));
    expect(await store.list('a/')).toEqual(['b']);
  });

  test('names a wrong secret', async () => {
    await expect(open({ secretAccessKey: 'wrong' }).read('a')).rejects.toThrow(/403 .*TEXKILN_S3_/);
  });
});

test('duplicates make one batch, which can be cancelled and removed', async () => {
  const { server, store } = await startCluster();
  const key = { 'Idempotency-Key': 'k' };
  const [path, ...others] = await Promise.all([0, 1, 2].map(() => server.submit(MIPS, files, key)));
  expect(others).toEqual([path, path]);
  await expectProblem(await server.post({ ...MIPS, levels: 1 }, files, key), 409, 'conflict');
  expect((await (await server.delete(path)).json()).status).toBe('cancelled');
  expect((await server.delete(path)).status).toBe(204);
  await expectProblem(await server.call(path), 404, 'not-found');
  for (const folder of await store.list('files/'))
    expect(await store.has(`files/${folder}/inputs/0`)).toBe(false);
  expect(server.log.join()).not.toContain(s3.secretAccessKey);
});

test('killing a worker mid-item loses nothing', async () => {
  const { server, store, startWorker } = await startCluster();
  const victim = await startWorker();
  const path = await long.submit(server);
  await freezeMidItem(victim, server, path);
  await kill(victim.child);
  const workers = await Promise.all([startWorker(), startWorker()]);
  await long.expectWhole(server, path);
  const [folder] = await store.list('files/');
  expect(await store.list(`files/${folder}/attempts/`)).toContainEqual(expect.stringMatching(/-1$/));
  for (const { child } of [server, ...workers]) expect(await kill(child, 'SIGTERM')).toBe(0);
});

test('restarting Redis loses nothing, not even a batch that came while it was down', async () => {
  const { server, startWorker } = await startCluster();
  const worker = await startWorker();
  const path = await long.submit(server);
  await freezeMidItem(worker, server, path);
  await redis.kill();
  worker.child.kill('SIGCONT');
  const meanwhile = await server.submit(MIPS, files);
  await redis.start();
  await long.expectWhole(server, path);
  expect((await server.finished(meanwhile)).status).toBe('succeeded');
});

test('a Redis that comes back empty is refilled, and one that is down delays no shutdown', async () => {
  const { server, startWorker } = await startCluster({ TEXKILN_JOB_SWEEP_SECONDS: '0.5' });
  const path = await server.submit(MIPS, files);
  await server.state(path);
  await redis.kill();
  await redis.start({ empty: true });
  const worker = await startWorker();
  expect((await server.finished(path)).status).toBe('succeeded');
  await redis.kill();
  await server.submit(MIPS, files);
  for (const { child } of [server, worker]) expect(await kill(child, 'SIGTERM')).toBe(0);
});
