// Runs steps on the backends directly, which reaches every kernel with any texels.

import { afterAll, beforeAll, expect } from 'vitest';
import { FORMATS, isFloat } from '../../core/formats.ts';
import { sourceStep, stepsFor } from '../../core/steps/step.ts';
import { createImage, fullChainLength } from '../../core/texture.ts';
import { CpuBackend } from '../../engine/backends/cpu/cpu-backend.ts';
import { GpuBackend } from '../../engine/backends/gpu/gpu-backend.ts';
import { extendChain } from '../../engine/operations/mips/chain.ts';
import { ThreadPool } from '../../engine/runtime/thread-pool.ts';
import { noise } from '../../fixtures/content.ts';
import { judge } from '../../oracle/judge.ts';
import { quantize } from '../../oracle/rounding.ts';
import { texelReader, texelWriter } from '../../oracle/texels.ts';

/** The process's own. Idle threads do not keep it alive. */
export const threads = new ThreadPool(2);

/** Opens `gpu` and `cpu` for the tests of one file. */
export function useBackends(request = {}) {
  const backends = {} as { gpu: GpuBackend; cpu: CpuBackend };
  beforeAll(async () => {
    backends.gpu = await GpuBackend.open(request);
    backends.cpu = new CpuBackend(threads);
  });
  afterAll(() => backends.gpu?.close());
  return backends;
}

let scalar: CpuBackend | undefined;

/** Holds `gpu` and `cpu` to the oracle, and `cpu` without SIMD to the bytes of `cpu`. Gives the runs of the first two. */
export async function verifiedOnAll(backends, levels, image, options = {}) {
  const gpu = await execute(backends.gpu, levels, image, options);
  const cpu = await execute(backends.cpu, levels, image, options);
  expectVerified(gpu, 'gpu');
  expectVerified(cpu, 'cpu');
  scalar ??= new CpuBackend(new ThreadPool(1), 'scalar');
  expectSameBytes(await execute(scalar, levels, image, options), cpu, 'without SIMD');
  return { gpu, cpu };
}

/** Random bits, so floats take every size, NaN and Inf included. */
export function randomBits(format, width, height, seed = 1) {
  const image = createImage({ format, width, height });
  image.data.set(noise(Math.ceil(image.data.length / 4), 1, seed).subarray(0, image.data.length));
  return image;
}

/** An image of these texels, each a list of codes or float values, rounded to the format. */
export function imageFrom(format, width, height, texelAt) {
  const image = createImage({ format, width, height });
  const write = texelWriter(image);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) write(x, y, quantize(FORMATS[format], texelAt(x, y)));
  }
  return image;
}

export function texelsOf(image) {
  const read = texelReader(image);
  return Array.from({ length: image.width * image.height }, (_, i) =>
    read(i % image.width, Math.floor(i / image.width)),
  );
}

/** Noise with finite values, in which alpha is clear, opaque or random in patches. */
export function randomImage(format, width, height, seed = 1) {
  const floats = isFloat(FORMATS[format]);
  const read = texelReader(randomBits(floats ? 'rgba16unorm' : format, width, height, seed));
  return imageFrom(format, width, height, (x, y) => {
    const texel = read(x, y).map((code, channel) =>
      floats ? (channel < 3 ? code / 4096 - 4 : code / 65535) : code,
    );
    texel[3] = [texel[3], 0, floats ? 1 : 2 ** 32, texel[0] % 2 > 0.5 ? texel[3] : 0][
      (Math.floor(x / 3) + Math.floor(y / 5)) % 4
    ];
    return texel.slice(0, FORMATS[format].channels);
  });
}

export function sourceOf(image) {
  return sourceStep(image) as any;
}

export const AVERAGE = {
  filter: 'area',
  wrap: ['clamp', 'clamp'],
  reduction: 'average',
  alphaWeighted: false,
  finite: true,
} as any;

export function chainOf(image, rule = {}) {
  return extendChain([sourceOf(image)], fullChainLength(image), { ...AVERAGE, ...rule });
}

/** Makes `levels` from the images of their sources, in poisoned outputs. */
export async function execute(backend, levels, image, options = {}) {
  const steps = stepsFor(levels);
  const images = [image].flat();
  const sources = new Map(
    steps.filter(({ kind }) => kind === 'source').map((step: any) => [step, images[step.operand]]),
  );
  const outcome = await backend.execute(steps, sources, { poison: true, ...options });
  return { ...outcome, levels, results: levels.map((level) => outcome.images.get(level)) };
}

export function expectVerified({ levels, images }, label = '') {
  const failed = judge({ levels, images, layer: 0 }).filter(({ mismatches }) => mismatches > 0);
  expect(failed.slice(0, 1), label).toEqual([]);
}

export function expectSameBytes(a, b, label = '') {
  const differing = a.results.findIndex(
    (image, level) => Buffer.compare(image.data, b.results[level].data) !== 0,
  );
  expect(differing, `${label}: the first level that differs`).toBe(-1);
}
