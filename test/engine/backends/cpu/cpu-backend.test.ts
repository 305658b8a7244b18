import { expect, test } from 'vitest';
import { CpuBackend } from '../../../../engine/backends/cpu/cpu-backend.ts';
import {
  chainOf,
  execute,
  expectSameBytes,
  expectVerified,
  randomBits,
  sourceOf,
  threads,
} from '../../../support/backends.ts';

const cpu = new CpuBackend(threads);

/** Noise whose bytes are squeezed into a few values, which makes ties, equal alphas and clear blocks common. */
function squeezed(format, values) {
  const image = randomBits(format, 200, 128);
  return { ...image, data: image.data.map((byte) => values[byte % values.length]) };
}

test.each([[[0, 1]], [[254, 255]], [[0, 1, 2, 3, 4]], [[0, 0, 0, 1, 128, 255]]])(
  'the halving kernels give the bytes of the general one among the codes %j',
  async (values) => {
    for (const [format, alphaWeighted] of [
      ['rgba8unorm', false],
      ['rgba8unorm-srgb', false],
      ['rgba8unorm-srgb', true],
    ] as const) {
      const image = squeezed(format, values);
      const levels = chainOf(image, { alphaWeighted });
      expectSameBytes(
        await execute(cpu, levels, image, { general: true }),
        await execute(cpu, levels, image),
        format,
      );
    }
  },
);

test('jobs that take turns in the windows do not mix', async () => {
  const images = ['rgba8unorm', 'rgba8unorm-srgb', 'rgba8unorm', 'rgba16unorm'].map((format, seed) =>
    randomBits(format, 1024, 768, seed),
  );
  const run = (image) => execute(cpu, chainOf(image), image, { bandBytes: 1 << 16 });
  const together = await Promise.all(images.map(run));
  for (const [index, image] of images.entries()) expectSameBytes(together[index], await run(image));
});

test.each(['rgba8unorm', 'rgba8unorm-srgb'])('the event loop can cancel a large %s chain', async (format) => {
  const image = { format, width: 4096, height: 4096, data: new Uint8Array(64 << 20) };
  const controller = new AbortController();
  const running = execute(cpu, chainOf(image), image, { signal: controller.signal });
  setImmediate(() => controller.abort(new Error('enough')));
  await expect(running.then(() => 'finished')).rejects.toThrow('enough');
});

test('the event loop turns between many small images', async () => {
  const image = randomBits('rgba8unorm', 256, 256);
  let turned = false;
  setImmediate(() => (turned = true));
  for (let layer = 0; layer < 100; layer++) await execute(cpu, chainOf(image), image);
  expect(turned).toBe(true);
});

test('a band that would take long is cancelled with its thread, and the backend goes on', async () => {
  const image = { format: 'rgba32float', width: 16384, height: 1, data: new Uint8Array(16 * 16384) };
  const kernel = { width: 1023, height: 255, weights: new Float32Array(1023 * 255).fill(1) };
  const holes = { ...image, data: new Uint8Array(16 * 16384).fill(255) };
  const step = {
    ...image,
    kind: 'convolve',
    inputs: [sourceOf(image)],
    kernel,
    wrap: 'repeat',
    finite: false,
  };
  const running = execute(cpu, [step], holes, { signal: AbortSignal.timeout(300) });
  await expect(running).rejects.toMatchObject({ name: 'TimeoutError' });
  const next = randomBits('rgba16unorm', 512, 512);
  expectVerified(await execute(cpu, chainOf(next).slice(0, 2), next));
});
