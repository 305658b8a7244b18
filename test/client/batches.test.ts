import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createClient } from '../../client/index.ts';
import { readServerConfig } from '../../server/config.ts';
import { checkerPng, formOf, startService } from '../routes/service.ts';

const wood = { name: 'wood.png', bytes: await checkerPng(8) };
const MIPS = { op: 'mips' };

let dataFolder, service, client;
beforeAll(async () => {
  dataFolder = mkdtempSync(join(tmpdir(), 'texkiln-client-'));
  service = await startService({}, { batches: { ...readServerConfig({}).batches, dataFolder } });
  client = createClient({ url: service.url });
});
afterAll(async () => {
  await service.close();
  rmSync(dataFolder, { recursive: true });
});

test('a batch gives each item its result or its error, and can then be removed', async () => {
  const kernel = new Blob(['[[1]]']);
  const items = [
    { job: MIPS, inputs: [wood] },
    {
      job: { op: 'convolve', backend: 'reference' },
      inputs: [wood],
      parts: { kernel },
      name: 'a/b #é?.ktx2',
    },
    { job: MIPS, inputs: [{ name: 'notes.txt', bytes: Buffer.from('this is not an image') }] },
  ];
  const { id } = await client.batches.create(items);
  const seen = [];
  const state = await client.batches.wait(id, { onProgress: (now) => seen.push(now) });
  expect(state).toMatchObject({ status: 'failed', progress: { total: 3, succeeded: 2, failed: 1 } });
  expect(seen.at(-1)).toEqual(state);
  expect(state.items[2].error.code).toBe('unknown-file-type');

  for (const [index, { job, inputs, parts }] of items.slice(0, 2).entries()) {
    const direct = await client.run(job, inputs, { parts });
    expect(await client.batches.result(id, state.items[index].name)).toEqual(direct.bytes());
  }
  await expect(client.batches.result(id, 'notes.ktx2')).rejects.toMatchObject({ code: 'conflict' });
  await client.batches.delete(id);
  await expect(client.batches.get(id)).rejects.toMatchObject({ code: 'not-found' });
});

test('an idempotency key gives the same batch again', async () => {
  const create = () => client.batches.create([{ job: MIPS, inputs: [wood] }], { idempotencyKey: 'once' });
  const { id } = await create();
  expect(await create()).toMatchObject({ id });
  expect(await client.batches.wait(id)).toMatchObject({ status: 'succeeded' });
});

test('brdf needs no file: as an item, beside items that have one, or as the whole spec', async () => {
  const job = { op: 'brdf', size: 4 };
  const table = { job, inputs: [] };
  const namesOf = async ({ id }) => {
    const { status, items } = await client.batches.wait(id);
    expect(status).toBe('succeeded');
    expect(await client.batches.result(id, 'brdf.ktx2')).toEqual((await client.run(job, [])).bytes());
    return items.map(({ name }) => name);
  };
  expect(await namesOf(await client.batches.create([table, table]))).toEqual(['brdf.ktx2', 'brdf-2.ktx2']);
  const mixed = await client.batches.create([{ job: MIPS, inputs: [wood] }, table]);
  expect(await namesOf(mixed)).toEqual(['wood.ktx2', 'brdf.ktx2']);
  const body = formOf(['spec', JSON.stringify(job)]);
  const whole = await fetch(`${service.url}/v1/jobs`, { method: 'POST', body });
  expect(await namesOf(await whole.json())).toEqual(['brdf.ktx2']);

  await expect(client.batches.create([{ job, inputs: [wood] }])).rejects.toThrow(
    'item 0: brdf takes no input',
  );
});
