import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CpuBackend } from '../../engine/backends/cpu/cpu-backend.ts';
import { ThreadPool } from '../../engine/runtime/thread-pool.ts';
import { EXACT, runExact } from '../released/recipe-cases.ts';
import {
  chainOf,
  execute,
  expectSameBytes,
  expectVerified,
  randomBits,
  randomImage,
  useBackends,
} from '../support/backends.ts';
import { useEngine } from '../support/engine.ts';

const backends = useBackends();
const kiln = useEngine();

test.each(Object.keys(EXACT).filter((name) => name.startsWith('basis ')))(
  'the compressed job "%s" has the same bytes on gpu and cpu',
  async (name) => {
    const [gpu, cpu] = [await runExact(kiln.engine, name, 'gpu'), await runExact(kiln.engine, name, 'cpu')];
    expect(Buffer.compare(gpu.bytes(), cpu.bytes())).toBe(0);
  },
);

describe('the same bytes on gpu and cpu', () => {
  const jobs = [
    ['rgba8unorm', false],
    ['rgba8unorm-srgb', true],
    ['rgba8unorm-srgb', false],
    ['rgba16unorm', false],
    ['r16unorm', false],
  ] as const;
  const sizes = [
    [1, 1],
    [1, 128],
    [128, 1],
    [1, 37],
    [37, 1],
    [101, 103],
    [255, 257],
    [128, 8],
    [1920, 1080],
    [2048, 2048],
  ];

  describe.each(jobs)('%s, weighted by alpha: %s', (format, alphaWeighted) => {
    test.each(sizes)('%i×%i', async (width, height) => {
      const small = width * height < 1e5;
      const image = (small ? randomImage : randomBits)(format, width, height);
      const levels = chainOf(image, { alphaWeighted });
      const gpu = await execute(backends.gpu, levels, image);
      expectSameBytes(gpu, await execute(backends.cpu, levels, image));
      if (small) expectVerified(gpu);
    });
  });

  test('at random sizes, whole or in bands, tuned or general', async () => {
    const side = fc.oneof(
      fc.integer({ min: 1, max: 150 }),
      fc.integer({ min: 1, max: 9 }).map((n) => 16 * n),
    );
    const filters = fc.constantFrom('area', 'bilinear', 'spd');
    const property = fc.asyncProperty(
      side,
      side,
      fc.constantFrom(...jobs),
      filters,
      fc.nat(),
      async (width, height, [format, alphaWeighted], filter, seed) => {
        const image = randomImage(format, width, height, seed);
        const levels = chainOf(image, { filter, alphaWeighted });
        const gpu = await execute(backends.gpu, levels, image);
        expectVerified(gpu);
        expectSameBytes(gpu, await execute(backends.cpu, levels, image));
        for (const backend of [backends.gpu, backends.cpu]) {
          expectSameBytes(gpu, await execute(backend, levels, image, { general: true }), 'general');
          expectSameBytes(gpu, await execute(backend, levels, image, { bandBytes: 3000 }), 'bands');
        }
        for (const tiled of [false, true])
          expectSameBytes(gpu, await execute(backends.gpu, levels, image, { tiled }), `tiled: ${tiled}`);
      },
    );
    await fc.assert(property, { seed: 2026, numRuns: 40 });
  });

  test('at one and four threads, and without SIMD', async () => {
    const pools = [1, 4, 2].map((size) => new ThreadPool(size));
    const others = pools.map((pool, index) => new CpuBackend(pool, index === 2 ? 'scalar' : 'simd'));
    for (const [format, alphaWeighted] of jobs) {
      const image = randomBits(format, 1030, 700);
      const levels = chainOf(image, { alphaWeighted });
      const expected = await execute(backends.cpu, levels, image);
      for (const backend of others) expectSameBytes(expected, await execute(backend, levels, image), format);
    }
    await Promise.all(pools.map((pool) => pool.close()));
  });

  test('in 200 runs on gpu', async () => {
    const image = randomBits('rgba8unorm-srgb', 256, 256);
    const levels = chainOf(image, { alphaWeighted: true });
    const first = await execute(backends.gpu, levels, image);
    for (let run = 1; run < 200; run++) expectSameBytes(first, await execute(backends.gpu, levels, image));
  });
});
