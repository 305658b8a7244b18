import { randomBytes } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Readable } from 'node:stream';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openResult, putFile } from '../../jobs/files.ts';
import { folderStore } from '../../jobs/folder-store.ts';
import { clientOf, filesIn, MIPS, temporaryFolder, until } from '../jobs/client.ts';
import { startEmbedded, statuses, VERSION_1_PATH, version1Folder } from '../jobs/embedded.ts';
import { useEngine } from '../support/engine.ts';
import { checkerPng, expectProblem } from './service.ts';

const shared = useEngine({ threads: 1, oneShot: true });
const start = (settings?) => startEmbedded(shared, settings);
const TWO = [
  ['a.png', await checkerPng(4)],
  ['b.png', await checkerPng(8)],
];

const edit = (change) => (path) => writeFileSync(path, change(readFileSync(path)));
const flipLastBit = edit((bytes) => bytes.with(bytes.length - 1, bytes.at(-1) ^ 1));
const truncate = edit((bytes) => bytes.subarray(0, bytes.length >> 1));
const replace = (text, other) => edit((bytes) => String(bytes).replace(text, other));
const FILE_FAULTS = [
  ['a changed bit', flipLastBit],
  ['its end cut off', truncate],
  ['a byte too many', edit((bytes) => Buffer.concat([bytes, Buffer.of(0)]))],
  ['no file', rmSync],
] as const;
const RECORD_FAULTS = [
  ['its end cut off', truncate],
  ['other JSON', edit(() => 'null')],
  ['a changed number', replace(/"byteLength":\d/, '"byteLength":99')],
  ['a changed version', replace('"version":1', '"version":3')],
] as const;
const stored = ({ folder }, pattern) => filesIn(folder).find((path) => pattern.test(path));

test.each(FILE_FAULTS)('a result with %s is never sent, and is made again', async (_, damage) => {
  const server = await start();
  const path = await server.submit(MIPS, [TWO[0]]);
  const { url } = (await server.finished(path)).items[0].result;
  const bytes = await server.bytes(url);
  // More often than a process may die over an item.
  for (let round = 0; round < 4; round++) {
    await until(() => expect(stored(server, /lease/)).toBeUndefined());
    damage(stored(server, /results.\w/));
    await expectProblem(await server.call(url), 409, 'conflict', /damaged .* runs again; poll/);
    await until(async () => expect((await server.state(path)).status).toBe('succeeded'));
    expect(await server.bytes(url)).toEqual(bytes);
  }
  expect(server.runs).toHaveLength(5);
});

test('a large result that is damaged after its check never arrives whole', async () => {
  const folder = temporaryFolder();
  const [store, bytes] = [folderStore(folder), randomBytes(3 << 20)];
  const result = { key: 'result', contentType: '', etag: '', ...(await putFile(store, 'result', [bytes])) };
  const open = async () => Readable.from(await openResult(store, result, new AbortController().signal));
  expect((await buffer(await open())).equals(bytes)).toBe(true);
  const stream = await open();
  flipLastBit(filesIn(folder)[0]);
  let received = 0;
  await expect(stream.forEach((chunk) => void (received += chunk.length))).rejects.toThrow('SHA-256');
  expect(received).toBeLessThan(bytes.length);
  await expect(open()).rejects.toThrow('SHA-256');
});

test.each(FILE_FAULTS)('an input with %s fails its own item', async (_, damage) => {
  const idle = await start({ batches: { concurrency: 0 } });
  const path = await idle.submit(MIPS, TWO);
  damage(stored(idle, /inputs.0$/));
  expect((await (await start({ folder: idle.folder })).finished(path)).items).toMatchObject([
    { status: 'failed', error: { detail: expect.stringMatching(/"a.png" is damaged .*send it again/) } },
    { status: 'succeeded' },
  ]);
});

test.each(RECORD_FAULTS)("an item's record with %s fails that item alone", async (_, damage) => {
  const server = await start();
  const path = await server.submit(MIPS, TWO);
  await server.finished(path);
  damage(stored(server, /outcomes.0\.json/));
  const batch = await server.finished(path);
  expect(statuses(batch)).toEqual(['failed', 'succeeded']);
  expect(batch.items[0].error.detail).toMatch(/0.json is damaged; send the item again/);
  expect((await server.call(batch.items[1].result.url)).status).toBe(200);
  expect((await server.delete(path)).status).toBe(204);
});

test.each(RECORD_FAULTS)("a batch's record with %s is read from its copy", async (_, damage) => {
  const idle = await start({ batches: { concurrency: 0 } });
  const path = await idle.submit(MIPS, TWO);
  damage(stored(idle, /batches.\w/));
  const server = await start({ folder: idle.folder });
  expect((await server.finished(path)).status).toBe('succeeded');
  expect((await server.delete(path)).status).toBe(204);
  await server.close();
  expect(filesIn(server.folder)).toEqual([]);
});

test('with both copies damaged, only its owner hears so, and can remove it', async () => {
  const server = await start({ apiKeys: ['first', 'second'], batches: { concurrency: 0 } });
  const [owner, other] = ['first', 'second'].map((key) => clientOf(server.url, { 'X-API-Key': key }));
  const path = await owner.submit(MIPS, TWO);
  for (const pattern of [/batches.\w/, /index.\d/]) truncate(stored(server, pattern));
  await expectProblem(await owner.call(path), 500, 'internal', /damaged; DELETE \/v1\/jobs/);
  expect((await owner.state('/v1/jobs')).batches).toMatchObject([
    { id: basename(path), error: { code: 'internal' } },
  ]);
  for (const response of [other.call(path), other.delete(path)])
    await expectProblem(await response, 404, 'not-found');
  expect((await owner.delete(path)).status).toBe(204);
  expect(filesIn(server.folder)).toEqual([]);
});

describe('records without digests', () => {
  test('a result that is cut short is made again', async () => {
    const server = await start({ folder: version1Folder() });
    truncate(stored(server, /results.3333/));
    await expectProblem(
      await server.call(`${VERSION_1_PATH}/results/done`),
      409,
      'conflict',
      /2 of its 4 bytes/,
    );
    await server.finished(VERSION_1_PATH);
    expect(String(await server.bytes(`${VERSION_1_PATH}/results/done`))).toBe('abcd');
  });

  test("an item's record that lacks a field fails that item", async () => {
    const server = await start({ folder: version1Folder() });
    replace('"result"', '"resulu"')(stored(server, /outcomes.0\.json/));
    const batch = await server.finished(VERSION_1_PATH);
    expect(statuses(batch)).toEqual(['failed', 'failed', 'cancelled', 'succeeded', 'failed']);
  });

  test('a damaged batch can be removed, and a sweep finds its files', async () => {
    const folder = version1Folder();
    replace('"job": 0', '"job": 7')(stored({ folder }, /batches.\w/));
    const server = await start({ folder, batches: { sweepSeconds: 0.02 } });
    await expectProblem(await server.call(VERSION_1_PATH), 500, 'internal', /damaged; DELETE/);
    expect((await server.delete(VERSION_1_PATH)).status).toBe(204);
    await expectProblem(await server.call(VERSION_1_PATH), 404, 'not-found');
    // The folder's name says when it was made.
    const now = Date.now.bind(Date);
    const later = vi.spyOn(Date, 'now').mockImplementation(() => now() + 100 * 365 * 86_400_000);
    onTestFinished(() => later.mockRestore());
    await until(() => expect(filesIn(folder)).toEqual([]));
  });
});
