import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../client/index.ts';
import { readBatchSettings } from '../../server/batch-config.ts';
import { Variables } from '../../server/variables.ts';
import { png } from '../assets/project.ts';
import { filesIn, temporaryFolder, until } from '../jobs/client.ts';
import { startService } from './service.ts';

const KEYS = ['one', 'two'].map((word) => word.repeat(12));

async function serve(resultCacheBytes = 1e7, folder = temporaryFolder()) {
  const batches = readBatchSettings(new Variables({ TEXKILN_DATA_DIR: folder }));
  const service = await startService({}, { apiKeys: KEYS, resultCacheBytes, batches });
  onTestFinished(() => service.close());
  /** Also waits for the server to store the result, which it does while it answers. */
  async function run(job, input, apiKey = KEYS[0]) {
    const before = service.runs.length;
    const result = await createClient({ url: service.url, apiKey }).run({ op: 'mips', ...job }, [input]);
    await until(() => expect(service.app.memoryBudget.used).toBe(0));
    return {
      ...result.report,
      bytes: Buffer.from(result.bytes()),
      key: await result.key(),
      ran: service.runs.length > before,
    };
  }
  return { ...service, run, folder, files: () => filesIn(join(folder, 'cache-v1/files')) };
}

test('a job runs once for each API key, also after a restart', async () => {
  const { run, folder, post, app } = await serve();
  const first = await run({}, png(1, 256));
  const second = await run({ oddSizes: 'area' }, png(1, 256));
  expect(second.bytes.equals(first.bytes)).toBe(true);
  expect({ ...second, bytes: 0 }).toEqual({ ...first, bytes: 0, timings: {}, ran: false });
  expect((await run({}, png(1, 256), KEYS[1])).ran).toBe(true);
  expect((await (await serve(1e7, folder)).run({}, png(1, 256))).ran).toBe(false);
  const response = await post('', png(1, 256), { 'X-API-Key': KEYS[1] });
  expect([response.headers.get('Texkiln-Cache'), (await response.arrayBuffer()).byteLength]).toEqual([
    'hit',
    first.bytes.length,
  ]);
  await until(async () =>
    expect((await app.metrics.cacheLookups.get()).values).toMatchObject([{ value: 2 }, { value: 2 }]),
  );
});

test("a cached result has each job's own warnings, and meets its verify, strict and minPsnr", async () => {
  const { run } = await serve();
  const codes = async (job, name) =>
    (await run(job, { name, bytes: png(1) })).warnings.map(({ code }) => code);
  expect(await codes({ channels: 'R' }, 'a.png')).toEqual(['no-effect']);
  expect(await codes({}, 'a.png')).toEqual([]);
  expect(await codes({}, 'a_rough.png')).toEqual(['role-guessed']);
  await expect(codes({ strict: true }, 'a_rough.png')).rejects.toMatchObject({ code: 'strict-warning' });

  expect(await run({ verify: true }, png(1))).toMatchObject({ ran: true, verify: { status: 'pass' } });
  expect(await run({}, png(1))).not.toHaveProperty('verify');
  expect(await run({ verify: true }, png(1))).toMatchObject({ ran: false, verify: { status: 'pass' } });

  const { figures } = await run({ format: 'bc1' }, png(1));
  await expect(run({ format: 'bc1', minPsnr: figures.psnr + 1 }, png(1))).rejects.toMatchObject({
    code: 'low-psnr',
  });
});

test('the cache stays within its bytes, and drops what was used longest ago', async () => {
  // Room for three results of 22 kB.
  const { run, files } = await serve(80_000);
  const ran = [];
  for (const value of [1, 2, 3, 1, 4, 1, 3, 2]) {
    ran.push(Number((await run({}, png(value, 64))).ran));
    expect(files().reduce((sum, path) => sum + statSync(path).size, 0)).toBeLessThanOrEqual(80_000);
  }
  expect(ran).toEqual([1, 1, 1, 0, 1, 0, 0, 1]);
  const before = files();
  await run({}, png(1, 128));
  expect(files()).toEqual(before);
});

test("one key's flood of results does not push out another's", async () => {
  const { run, files } = await serve(80_000);
  await run({}, png(1, 64), KEYS[1]);
  for (const value of [2, 3, 4, 5]) await run({}, png(value, 64));
  expect(files()).toHaveLength(3);
  expect([(await run({}, png(1, 64), KEYS[1])).ran, (await run({}, png(5, 64))).ran]).toEqual([false, false]);
});

test('a damaged result is made again, and a folder that cannot be written costs only time', async () => {
  const { run, files } = await serve();
  const good = await run({}, png(1));
  const [path] = files();
  for (const damaged of [readFileSync(path).subarray(0, -1), '']) {
    writeFileSync(path, damaged);
    expect(await run({}, png(1))).toMatchObject({ ran: true, bytes: good.bytes });
  }
  expect((await run({}, png(1))).ran).toBe(false);
  expect(await (await serve(1e7, path)).run({}, png(1))).toMatchObject({ ran: true, bytes: good.bytes });
});
