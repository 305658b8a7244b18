import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { Backends } from '../../engine/backends/backends.ts';
import { CpuBackend } from '../../engine/backends/cpu/cpu-backend.ts';
import type { GpuBackend } from '../../engine/backends/gpu/gpu-backend.ts';
import { createEngine } from '../../engine/index.ts';
import { runJob } from '../../engine/run/run-job.ts';
import { ThreadPool } from '../../engine/runtime/thread-pool.ts';
import { noise } from '../../fixtures/content.ts';
import { encodePng, pngFile } from '../../fixtures/png.ts';
import { useEngine } from '../support/engine.ts';

const kiln = useEngine();
const noisePng = (width, height) => encodePng({ width, height, samples: noise(width, height) });
const small = noisePng(40, 24);

test('verify fails on a result with one wrong texel, and names it', async () => {
  const threads = new ThreadPool(1);
  const cpu = new CpuBackend(threads);
  const faulty = {
    name: 'cpu' as const,
    async execute(...args: Parameters<CpuBackend['execute']>) {
      const outcome = await cpu.execute(...args);
      const level = [...outcome.images.values()].find(({ width }) => width === 10);
      level.data[4 * (3 * 10 + 7) + 1] ^= 1;
      return outcome;
    },
  };
  const resources = {
    limits: DEFAULT_LIMITS,
    threads,
    backends: { choose: async () => faulty },
  };
  const error = await runJob(resources, { op: 'mips', role: 'data', levels: 3, verify: true }, [small]).catch(
    (thrown) => thrown,
  );
  await threads.close();

  expect(error.code).toBe('oracle-mismatch');
  expect(error.message).toContain('differ at 1 texel, first at level 2, layer 0, (7, 3)');
  expect(error.data.report.status).toBe('fail');
  expect(error.data.report.levels.map(({ mismatches }) => mismatches)).toEqual([0, 0, 1]);
});

// A change to one of these is a change to what the recipe gives, and needs a new recipe id.
test.each([
  [255, 257, { role: 'color' }, '95766713743f0bd2'],
  [255, 257, { role: 'data' }, '20761ae2173ecac5'],
  [255, 257, { format: 'rgba16unorm', oddSizes: 'bilinear' }, '119e4fe65fa02771'],
  [255, 257, { outputAlpha: 'premultiplied', oddSizes: 'spd' }, '0738f66a3934f4db'],
  [1920, 1080, { role: 'color' }, '96210bed22eed2f6'],
  [1024, 1024, { role: 'data' }, '7762b6aa1acbec6e'],
])('%i×%i %o has the same bytes on every machine', async (width, height, job, digest) => {
  const input = noisePng(width, height);
  for (const backend of ['gpu', 'cpu']) {
    const result = await kiln.run({ op: 'mips', container: 'raw', backend, verify: width < 1000, ...job }, [
      input,
    ]);
    expect(createHash('sha256').update(result.bytes()).digest('hex').slice(0, 16), backend).toBe(digest);
  }
});

test('jobs that run at once do not disturb each other', async () => {
  const inputs = [
    [300, 200],
    [200, 300],
    [300, 200],
    [33, 700],
  ].map(([width, height], seed) => encodePng({ width, height, samples: noise(width, height, seed) }));
  const alone = [];
  for (const input of inputs) alone.push((await kiln.run({ op: 'mips', backend: 'cpu' }, [input])).bytes());
  const jobs = ['gpu', 'cpu', 'gpu', 'cpu'].flatMap((backend) =>
    inputs.map((input) => kiln.run({ op: 'mips', backend }, [input])),
  );
  for (const [index, result] of (await Promise.all(jobs)).entries()) {
    expect(Buffer.compare(result.bytes(), alone[index % 4])).toBe(0);
  }
});

test('auto prefers cpu to a software adapter', async () => {
  const { gpu } = (await kiln.engine.capabilities()).backends as any;
  expect((await kiln.run({ op: 'mips' }, [small])).report.backend).toBe(gpu.adapter.software ? 'cpu' : 'gpu');
});

describe('bad input', () => {
  test.each([
    ['a misspelt option', { oddSize: 'spd' }, small, 'bad-option', 'did you mean oddSizes?'],
    ['a bad value', { levels: 'many' }, small, 'bad-option', 'use a whole number from 1 to 16'],
    ['a misspelt format', { format: 'rgba8srgb' }, small, 'bad-option', 'did you mean rgba8'],
    ['an unknown operation', { op: 'shrink' }, small, 'bad-option', 'use one of mips'],
    ['an empty file', {}, new Uint8Array(0), 'bad-request', 'empty'],
    ['a path for a file', {}, 'wood.png', 'bad-request', 'read the file first'],
    ['a truncated file', {}, small.subarray(0, 900), 'broken-file', 'PNG'],
    ['text', {}, Buffer.from('these words are not an image'), 'unknown-file-type', 'png'],
    [
      'a huge header',
      {},
      pngFile({ width: 100000, height: 100000 }, new Uint8Array(9)),
      'over-limit',
      'TEXKILN_MAX_SIZE',
    ],
  ])('%s', async (_, job, input, code, message) => {
    await expect(kiln.run({ op: 'mips', ...job }, [input])).rejects.toMatchObject({
      code,
      message: expect.stringContaining(message),
    });
  });

  test('a result over the limit is refused before decoding', async () => {
    const engine = await createEngine({ limits: { maxDecodedBytes: 8000 } });
    const job = engine.run({ op: 'mips', format: 'rgba32float' }, [small]);
    await expect(job).rejects.toMatchObject({ code: 'over-limit' });
    await engine.close();
  });

  test('a misspelt or impossible limit', async () => {
    await expect(createEngine({ limits: { maxSise: 5 } as any })).rejects.toThrow('did you mean maxSize?');
    await expect(createEngine({ limits: { maxSize: 65536 } })).rejects.toThrow('from 1 to 32768');
  });
});

describe('cancelling', () => {
  const large = noisePng(1023, 1023);

  test.each(['gpu', 'cpu', 'reference'])('stops a job on %s, and the engine goes on', async (backend) => {
    for (const delay of [0, 20, 80]) {
      const signal = AbortSignal.timeout(delay);
      await expect(
        kiln.run({ op: 'mips', backend, verify: true }, [large], { signal }),
      ).rejects.toMatchObject({ name: 'TimeoutError' });
    }
    expect((await kiln.texture({ op: 'mips', backend }, small)).ktx.levelCount).toBe(6);
  });
});

test('a small PNG job does not wait for the threads that the oracle holds', async () => {
  const engine = await createEngine({ threads: 1 });
  const cancel = new AbortController();
  const raw = { rawFormat: 'rgba8unorm', rawWidth: 2048, rawHeight: 2048 } as const;
  const slow = engine
    .run({ op: 'mips', backend: 'reference', filter: 'lanczos3', ...raw }, [new Uint8Array(4 << 22)], cancel)
    .catch((error) => error.name);
  // The first of these may get ahead of the slow job.
  for (let count = 0; count < 3; count++)
    await engine.run({ op: 'mips', backend: 'cpu' }, [noisePng(200, 200)]);
  cancel.abort();
  expect(await slow).toBe('AbortError');
  await engine.close();
});

test('a lost device is replaced for the next job', async () => {
  const backends = new Backends(new ThreadPool(1), false);
  const first = (await backends.gpu.get()) as GpuBackend;
  first.device.destroy();
  await first.device.lost;
  const result = await runJob(
    { limits: DEFAULT_LIMITS, threads: new ThreadPool(1), backends },
    { op: 'mips', backend: 'gpu' },
    [small],
  );
  expect(result.report.backend).toBe('gpu');
  await backends.close();
});

describe('closing', () => {
  test('waits for running jobs, and refuses new ones', async () => {
    const engine = await createEngine();
    const job = engine.run({ op: 'mips', verify: true }, [small]);
    await engine.close();
    expect((await job).report.verify.status).toBe('pass');
    await expect(engine.run({ op: 'mips' }, [small])).rejects.toThrow('closed');
  });
});
