import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { clientOf, filesIn, MIPS, temporaryFolder, until } from '../jobs/client.ts';
import { startEmbedded, statuses, VERSION_1_PATH, version1Folder } from '../jobs/embedded.ts';
import { metricOf } from '../server/observe.ts';
import { useEngine } from '../support/engine.ts';
import { checkerPng, expectProblem, ktx2Of } from './service.ts';

const [small, large] = await Promise.all([checkerPng(4), checkerPng(8)]);
const ONE = [['a.png', small]];
const TWO = [...ONE, ['b.png', large]];
const shared = useEngine({ threads: 1, oneShot: true });

const start = (settings?) => startEmbedded(shared, settings);

test('one job runs on every image, and a bad file fails only its own item', async () => {
  const server = await start();
  expect(existsSync(server.folder)).toBe(false);
  const batch = await server.finished(await server.submit(MIPS, [['bad.png', 'text'], ...TWO, ...ONE]));
  expect(batch).toMatchObject({
    status: 'failed',
    progress: { total: 4, queued: 0, running: 0, succeeded: 3, failed: 1, cancelled: 0 },
    items: [
      { name: 'bad.ktx2', status: 'failed', error: { code: 'unknown-file-type' } },
      { name: 'a.ktx2', status: 'succeeded', report: { backend: 'cpu' } },
      { name: 'b.ktx2', result: { contentType: 'image/ktx2' } },
      { name: 'a-2.ktx2' },
    ],
  });
  const { url } = batch.items[2].result;
  const direct = await shared.run(MIPS, [large]);
  expect(await server.bytes(url)).toEqual(Buffer.from(direct.bytes()));
  const headers = { 'If-None-Match': `"${await direct.key()}"` };
  expect((await server.call(url, { headers })).status).toBe(304);
  await expectProblem(await server.call(url.replace('b.ktx2', 'bad.ktx2')), 409, 'conflict', /it failed/);
  await expectProblem(await server.call(url.replace('b.ktx2', 'c.ktx2')), 404, 'not-found');
});

test.each([
  { ...MIPS, array: true },
  { op: 'pipeline', backend: 'cpu', steps: [{ op: 'mips', combine: '0.r,1.r' }] },
])('%j joins the images, as it does in a command or a manifest', async (job) => {
  const server = await start();
  const batch = await server.finished(await server.submit(job, [...ONE, ['b.png', small]]));
  expect(statuses(batch)).toEqual(['succeeded']);
});

test('items name their inputs and parts', async () => {
  const server = await start();
  const spec = [
    { ...MIPS, name: 'array', inputs: ['a.png', 0] },
    { op: 'stats', backend: 'cpu', inputs: [1] },
    { op: 'convolve', backend: 'reference', inputs: ['b.png'], parts: { kernel: 'one.json' } },
  ];
  const path = await server.submit(spec, [...TWO, ['one.json', '[[1]]']]);
  expect((await server.finished(path)).items).toMatchObject(
    ['array', 'b.json', 'b.ktx2'].map((name) => ({ name, status: 'succeeded' })),
  );
  expect((await ktx2Of(await server.call(`${path}/results/array`))).layerCount).toBe(2);
  expect((await server.state(`${path}/results/b.json`)).layers[0].texels).toBe(64);
});

test('names stay text, and never reach the disk as paths', async () => {
  const server = await start();
  const names = ['../../up', 'a"b\'; c=%41 ?#*', '木目'.repeat(100)];
  const spec = names.map((name) => ({ ...MIPS, name, inputs: [0] }));
  const { items } = await server.finished(await server.submit(spec, ONE, { 'Idempotency-Key': '../key' }));
  for (const [index, { result }] of items.entries()) {
    const response = await server.call(result.url);
    const [, plain, escaped] = /^attachment; filename="([ !#-~]+)"; filename\*=UTF-8''([\w.%-]+)$/.exec(
      response.headers.get('content-disposition'),
    );
    expect(decodeURIComponent(escaped)).toBe(names[index]);
    expect(names[index]).toMatch(new RegExp(`^${plain.replaceAll(/\W|_/g, '.')}$`, 'u'));
    expect((await ktx2Of(response)).levels).toHaveLength(3);
  }
  const paths = filesIn(join(server.folder, '..')).map((path) => path.slice(server.folder.length));
  expect(
    paths.filter((path) => !/^[\\/](batches|files|index)[\w\\/.-]+$/.test(path) || /up|key/.test(path)),
  ).toEqual([]);
});

test.each([
  [{ ...MIPS, level: 2 }, TWO, 400, 'bad-option', /did you mean levels/],
  [{ op: 'hiz' }, ONE, 400, 'bad-option', /reduction/],
  [
    [
      { ...MIPS, inputs: [0] },
      { op: 'mip', inputs: [1] },
    ],
    TWO,
    400,
    'bad-option',
    /^item 1: op cannot/,
  ],
  [[{ ...MIPS, inputs: ['a.pgn'] }], ONE, 400, 'bad-request', /did you mean "a.png"/],
  [[{ ...MIPS, inputs: ['a.png'] }], [...ONE, ...ONE], 400, 'bad-request', /2 image parts are named/],
  [[{ ...MIPS, inputs: [2] }], TWO, 400, 'bad-request', /from 0 to 1/],
  [[{ ...MIPS, inputs: [0] }], TWO, 400, 'bad-request', /no item uses the image part "b.png"/],
  [[{ ...MIPS, inputs: [0], name: 'a\r\nb' }], ONE, 400, 'bad-request', /printable/],
  [[0, 1].map((n) => ({ ...MIPS, inputs: [n], name: 'x' })), TWO, 400, 'bad-request', /two items are named/],
  [undefined, ONE, 400, 'bad-request', /no "spec" part/],
  [MIPS, [], 400, 'bad-request', /no "image" part/],
  [MIPS, [...ONE, ['big', new Uint8Array(5000)]], 413, 'over-limit', /TEXKILN_MAX_UPLOAD_BYTES/],
])('%j is refused, and leaves nothing (%#)', async (spec, files, status, code, detail) => {
  const server = await start({ folder: temporaryFolder(), limits: { maxUploadBytes: 4000 } });
  await expectProblem(await server.post(spec, files), status, code, detail);
  expect(filesIn(server.folder)).toEqual([]);
});

test('an upload reaches the disk as it arrives, and goes when its client does', async () => {
  const { url, folder } = await start({ folder: temporaryFolder() });
  const headers = { 'Content-Type': 'multipart/form-data; boundary=b' };
  const request = httpRequest(`${url}/v1/jobs`, { method: 'POST', headers }).on('error', () => {});
  request.write(`--b\r\nContent-Disposition: form-data; name="image"\r\n\r\n${'x'.repeat(100_000)}`);
  await until(() => expect(readFileSync(filesIn(folder)[0]).length).toBeGreaterThan(90_000));
  request.destroy();
  await until(() => expect(filesIn(folder)).toEqual([]));
});

test('a folder that cannot be made stops only batches', async () => {
  const file = join(temporaryFolder(), 'file');
  writeFileSync(file, '');
  const server = await start({ folder: join(file, 'data') });
  await expectProblem(await server.post(MIPS, ONE), 503, 'backend-unavailable', /TEXKILN_DATA_DIR/);
  expect((await server.call('/v1/mips?backend=cpu', { method: 'POST', body: small })).status).toBe(200);
});

test('duplicates sent at once to two servers on one folder make one batch, which runs once', async () => {
  const first = await start({ batches: { sweepSeconds: 0.01 } });
  const second = await start({ folder: first.folder, batches: { sweepSeconds: 0.01 } });
  const key = { 'Idempotency-Key': 'k' };
  const paths = await Promise.all([first, second, first, second].map((to) => to.submit(MIPS, TWO, key)));
  expect(new Set(paths).size).toBe(1);
  expect(statuses(await second.finished(paths[0]))).toEqual(['succeeded', 'succeeded']);
  expect(first.runs.length + second.runs.length).toBe(2);
  await expectProblem(await first.post({ ...MIPS, levels: 1 }, TWO, key), 409, 'conflict');
  await expectProblem(await first.post(MIPS, [TWO[0], ['b.png', small]], key), 409, 'conflict');
  expect(filesIn(first.folder).filter((path) => path.includes('inputs'))).toHaveLength(2);
});

test('a key sees only its own batches', async () => {
  const { url } = await start({ apiKeys: ['first', 'second'] });
  const [owner, other] = ['first', 'second'].map((key) => clientOf(url, { Authorization: `Bearer ${key}` }));
  const key = { 'Idempotency-Key': 'k' };
  const path = await owner.submit(MIPS, ONE, key);
  const { items } = await owner.finished(path);
  for (const response of [other.call(path), other.call(items[0].result.url), other.delete(path)])
    await expectProblem(await response, 404, 'not-found');
  await expectProblem(await clientOf(url).call(path), 401, 'unauthorized');
  expect(await other.submit(MIPS, TWO, key)).not.toBe(path);
  expect((await owner.state(path)).status).toBe('succeeded');
});

test('DELETE stops what is unfinished and keeps the rest; a second one removes the batch', async () => {
  const server = await start({ hold: (count) => count === 2, batches: { concurrency: 1 } });
  const path = await server.submit(MIPS, [...TWO, ...ONE]);
  await until(() => expect(server.runs).toHaveLength(2));
  expect(statuses(await server.state(path))).toEqual(['succeeded', 'running', 'queued']);
  await expectProblem(await server.call(`${path}/results/b.ktx2`), 409, 'conflict', /not finished/);
  const cancelled = await (await server.delete(path)).json();
  expect([cancelled.status, ...statuses(cancelled)]).toEqual([
    'cancelled',
    'succeeded',
    'cancelled',
    'cancelled',
  ]);
  await until(() => expect(server.runs[1].signal.aborted).toBe(true));
  await ktx2Of(await server.call(`${path}/results/a.ktx2`));
  expect((await server.delete(path)).status).toBe(204);
  await expectProblem(await server.call(path), 404, 'not-found');
  await server.close();
  expect([server.runs.length, filesIn(server.folder)]).toEqual([2, []]);
});

describe('expiry', () => {
  function skipHours(hours) {
    const now = Date.now.bind(Date);
    const spy = vi.spyOn(Date, 'now').mockImplementation(() => now() + hours * 3600_000);
    onTestFinished(() => spy.mockRestore());
  }

  test('an expired batch is gone before any sweep, and its idempotency key is free', async () => {
    const server = await start({ batches: { ttlSeconds: 60 } });
    const key = { 'Idempotency-Key': 'k' };
    const path = await server.submit(MIPS, ONE, key);
    const { finishedAt, expiresAt } = await server.finished(path);
    expect(Date.parse(expiresAt) - Date.parse(finishedAt)).toBe(60_000);
    skipHours(1);
    await expectProblem(await server.call(path), 404, 'not-found');
    expect((await (await server.post(MIPS, TWO, key)).json()).progress.total).toBe(2);
  });

  test('a sweep removes expired batches and abandoned uploads, but no waiting batch', async () => {
    const server = await start({ batches: { concurrency: 0, sweepSeconds: 0.02 } });
    const [waiting, ended] = [await server.submit(MIPS, ONE), await server.submit(MIPS, TWO)];
    await server.delete(ended);
    const abandoned = join(server.folder, 'files', `${Date.now()}-${crypto.randomUUID()}`);
    mkdirSync(abandoned);
    writeFileSync(join(abandoned, '.half'), 'x');
    skipHours(27);
    await until(() => expect(filesIn(server.folder)).toHaveLength(3));
    expect((await server.state(waiting)).status).toBe('queued');
  });
});

test('an item reserves its planned memory, and fails if that is over the budget', async () => {
  const needed = small.length + (await shared.engine.plan(MIPS, [small])).memoryBytes;
  // One at a time, or the second item's file would be counted while it is planned.
  const server = await start({ memoryBudget: needed + 1000, batches: { concurrency: 1 } });
  const { items } = await server.finished(
    await server.submit(MIPS, [...ONE, ['c.png', await checkerPng(64)]]),
  );
  expect(items).toMatchObject([{ status: 'succeeded' }, { error: { code: 'over-limit' } }]);
  expect(server.runs).toMatchObject([{ reserved: needed }]);
});

test('an item has a deadline', async () => {
  const server = await start({ hold: () => true, runSeconds: 0.01 });
  expect((await server.finished(await server.submit(MIPS, ONE))).items[0].error.code).toBe('timeout');
});

test('an item that cannot meet its deadline fails without running', async () => {
  const server = await start({ runSeconds: 0.001 });
  const job = { ...MIPS, format: 'bc7-rgba-unorm-srgb', effort: 'best', size: '8192x8192' };
  const { items } = await server.finished(await server.submit(job, ONE));
  expect(items[0].error).toMatchObject({
    code: 'over-limit',
    detail: expect.stringContaining('RUN_SECONDS'),
  });
  expect(server.runs).toEqual([]);
});

test('where another run might give other bytes, the ETag is their digest', async () => {
  const server = await start();
  const job = { op: 'convolve', backend: 'reference', kernel: 'gaussian:1' };
  const { url } = (await server.finished(await server.submit(job, ONE))).items[0].result;
  const response = await server.call(url);
  const digest = createHash('sha256').update(Buffer.from(await response.arrayBuffer()));
  expect(response.headers.get('etag')).toBe(`"${digest.digest('hex')}"`);
});

test('orderly restarts do not count against an item', async () => {
  let server = await start({ hold: () => true });
  const path = await server.submit(MIPS, ONE);
  for (const hold of [true, true, false]) {
    await until(() => expect(server.runs).toHaveLength(1));
    await server.close();
    server = await start({ folder: server.folder, hold: () => hold });
  }
  expect((await server.finished(path)).items.map(({ status, error }) => error ?? status)).toEqual([
    'succeeded',
  ]);
});

describe('a folder written in format version 1', () => {
  test('opens, and its unfinished items run: alone after a death, and not again after three', async () => {
    const server = await start({ folder: version1Folder(), memoryBudget: 1 << 30 });
    const { items } = await server.finished(VERSION_1_PATH);
    expect(items).toMatchObject([
      { name: 'done', status: 'succeeded', report: { backend: 'cpu' }, result: { byteLength: 4 } },
      { name: 'failed', error: { code: 'broken-file' } },
      { name: 'cancelled', status: 'cancelled' },
      { name: 'died once', status: 'succeeded' },
      { name: 'died thrice', error: { code: 'internal', detail: expect.stringContaining('died 3 times') } },
    ]);
    for (const index of [0, 3]) expect(String(await server.bytes(items[index].result.url))).toBe('abcd');
    expect(server.runs).toMatchObject([{ reserved: 1 << 30 }]);
  });

  test('a later version is refused by name', async () => {
    const folder = version1Folder();
    const [record] = filesIn(join(folder, 'batches'));
    writeFileSync(record, JSON.stringify({ ...JSON.parse(readFileSync(record, 'utf8')), version: 2 }));
    const server = await start({ folder });
    await expectProblem(await server.call(VERSION_1_PATH), 500, 'internal', /format version 2.*upgrade/);
  });
});

test('metrics count items, their uploads and their verdicts', async () => {
  const server = await start();
  await server.finished(await server.submit({ ...MIPS, verify: true }, [['bad.png', 'text'], ...TWO]));
  const counts = {
    'batch_items_total{status="succeeded"}': 2,
    'batch_items_total{status="failed"}': 1,
    'jobs_total{op="mips",backend="cpu"}': 2,
    'verifications_total{source="request",status="pass"}': 2,
    received_bytes_total: 'text'.length + small.length + large.length,
  };
  for (const [name, value] of Object.entries(counts))
    await until(async () => expect(await metricOf(server.url, name), name).toBe(value));
});

test.each(['downloadSeconds', 'stallSeconds'])("%s cuts off a result's reader", async (setting) => {
  const server = await start({ [setting]: 0.5 });
  const job = { ...MIPS, rawFormat: 'rgba32uint', rawWidth: 1024, rawHeight: 1024, levels: 1 };
  const { items } = await server.finished(await server.submit(job, [['a.raw', Buffer.alloc(16 << 20)]]));
  const [response] = await once(httpRequest(server.url + items[0].result.url).end(), 'response');
  await until(async () => expect(await metricOf(server.url, 'errors_total{code="cut-short"}')).toBe(1));
  await expect(buffer(response)).rejects.toThrow('aborted');
});
