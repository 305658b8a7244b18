// The kernels that a hardware GPU takes. They are slow to compile and run on a software adapter.

import { describe, expect, test } from 'vitest';
import {
  chainOf,
  execute,
  expectSameBytes,
  expectVerified,
  randomImage,
  useBackends,
} from '../support/backends.ts';

const backends = useBackends();

describe('the halving kernels give the bytes of the general ones', () => {
  test.each([
    ['bgra8unorm-srgb', { alphaWeighted: true }],
    ['rgba8snorm', {}],
    ['rgb10a2unorm', {}],
    ['rgba32sint', {}],
    ['rg32uint', {}],
    ['rgba16float', { alphaWeighted: true }],
    ['rgba32float', {}],
    ['rg11b10ufloat', {}],
    ['rgb9e5ufloat', {}],
    ['r32float', { reduction: 'min' }],
    ['rg16float', { reduction: 'minmax' }],
    ['rgba8sint', { reduction: 'max' }],
  ])('%s %o', async (format, rule) => {
    for (const [width, height, filter] of [
      [192, 128, 'area'],
      [134, 70, 'area'],
      [64, 2, 'area'],
      [133, 75, 'spd'],
    ] as const) {
      const image = randomImage(format, width, height);
      const levels = chainOf(image, { filter, ...rule });
      const tuned = await execute(backends.gpu, levels, image, { tiled: true });
      expectVerified(tuned);
      expectSameBytes(
        tuned,
        await execute(backends.gpu, levels, image, { general: true }),
        `${width}×${height}`,
      );
    }
  });
});

describe('on a compatibility-mode device', () => {
  const limited = useBackends({ featureLevel: 'compatibility' });

  test.each([
    [256, 192],
    [135, 77],
  ])('%i×%i has the same bytes', async (width, height) => {
    const image = randomImage('rgba8unorm-srgb', width, height);
    const levels = chainOf(image, { alphaWeighted: true });
    expect(limited.gpu.pipelines.side).toBe(8);
    expectSameBytes(
      await execute(limited.gpu, levels, image, { tiled: true }),
      await execute(limited.cpu, levels, image),
    );
  });
});
