// What it takes to accept a batch is bounded, whatever its spec asks for.

import { expect, test } from 'vitest';
import { resolveItems } from '../../jobs/items.ts';
import { MAX_ITEMS, parseSpec } from '../../jobs/spec.ts';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { batchForm, filesIn, MIPS, temporaryFolder, until } from '../jobs/client.ts';
import { startEmbedded } from '../jobs/embedded.ts';
import { useEngine } from '../support/engine.ts';
import { checkerPng, expectProblem } from './service.ts';

const shared = useEngine({ threads: 1, oneShot: true });
const start = (settings = {}) =>
  startEmbedded(shared, { folder: temporaryFolder(), batches: { concurrency: 0 }, ...settings });
const TEXEL = [['a.raw', 'abcd']];
const RAW = { ...MIPS, rawFormat: 'rgba8unorm', rawWidth: 1, rawHeight: 1 };
/** Each is a job of its own, and so needs a plan of its own. */
const distinctJobs = (count, inputs) =>
  Array.from({ length: count }, (_, index) => ({ ...RAW, maxBytes: 2 ** 30 + index, inputs }));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

test('an item with more inputs than a job may have is refused before any plan', async () => {
  const server = await start();
  const spec = [{ ...RAW, inputs: Array(400_000).fill(0) }];
  const detail = /^item 0: input count 400000 .*TEXKILN_MAX_LAYERS/;
  await expectProblem(await server.post(spec, TEXEL), 413, 'over-limit', detail);
  expect([server.plans, filesIn(server.folder)]).toEqual([[], []]);
});

test('the check of options reads no more files than a batch may have', async () => {
  const server = await start();
  await server.submit(distinctJobs(200, Array(1024).fill(0)), TEXEL);
  expect(sum(server.plans)).toBe(MAX_ITEMS);
});

test('nor more bytes than an upload may have', async () => {
  const server = await start({ limits: { maxUploadBytes: 40 } });
  await server.submit(distinctJobs(200, [0]), TEXEL);
  expect(server.plans).toHaveLength(10);
});

test('a job is still refused if it fits none of its inputs, and taken if it fits the last', async () => {
  const server = await start();
  const small = await checkerPng(4);
  const chain = (await shared.run(MIPS, [small])).bytes();
  const job = { ...MIPS, baseLevel: 1 };
  const files = Array.from({ length: 40 }, () => ['small.png', small]);
  await expectProblem(await server.post(job, files), 400, 'bad-option', /^item "small.ktx2": baseLevel/);
  await server.submit(job, [...files, ['chain.ktx2', chain]]);
});

test('the check ends when its client hangs up, and leaves nothing', async () => {
  const server = await start();
  const hangUp = new AbortController();
  // The first plan hangs up, so the test does not depend on how fast the others are.
  server.plans.push = (...counts) => {
    hangUp.abort();
    return Array.prototype.push.apply(server.plans, counts);
  };
  const body = batchForm(distinctJobs(MAX_ITEMS, [0]), TEXEL);
  await expect(server.call('/v1/jobs', { method: 'POST', body, signal: hangUp.signal })).rejects.toThrow(
    'abort',
  );
  await until(() => expect(filesIn(server.folder)).toEqual([]));
  expect(server.plans.length).toBeLessThan(MAX_ITEMS / 4);
});

test('default names count up, past those that are given', async () => {
  const unnamed = Array.from({ length: MAX_ITEMS - 1 }, () => ({ ...RAW, inputs: [0] }));
  const spec = await parseSpec([...unnamed, { ...RAW, inputs: [0], name: 'a-3.ktx2' }], DEFAULT_LIMITS);
  const names = resolveItems(spec, [{ field: 'image', name: 'a.raw', byteLength: 4 }]).items.map(
    ({ name }) => name,
  );
  expect(names.slice(0, 3)).toEqual(['a.ktx2', 'a-2.ktx2', 'a-4.ktx2']);
  expect([new Set(names).size, names.at(-2)]).toEqual([MAX_ITEMS, `a-${MAX_ITEMS}.ktx2`]);
});
