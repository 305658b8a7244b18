// The kernels that a hardware GPU takes. They are slow to compile and run on a software adapter.

import { describe, expect, test } from 'vitest';
import { gpuFusion } from '../../engine/kernels/shaders.ts';
import {
  chainOf,
  execute,
  expectSameBytes,
  expectVerified,
  imageFrom,
  randomBits,
  randomImage,
  useBackends,
} from '../support/backends.ts';

const backends = useBackends();

describe('the halving kernels give the bytes of the general ones', () => {
  test.each([
    ['bgra8unorm-srgb', { alphaWeighted: true }],
    ['rgba8unorm-srgb', {}],
    ['rgba8unorm-srgb', { reduction: 'max' }],
    ['rgba8unorm', {}],
    ['bgra8unorm', { alphaWeighted: true }],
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
      [135, 77, 'area'],
      [59, 118, 'bilinear'],
      [1, 77, 'area'],
      [3, 1, 'bilinear'],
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

describe('odd steps with large weights give the bytes of cpu', () => {
  /** Two neighbouring codes in a checker, so that most means lie next to a rounding boundary. */
  const nearTies = (format, width, height) =>
    imageFrom(format, width, height, (x, y) => {
      const code = (start) => ((start + (y >> 1)) % 255) + ((x + y) % 2);
      return [code(0), code(85), code(170), 255 - (x % 7 === 0 ? 1 : 0)];
    });

  // Weights just within each limit of the 8-bit reducer, and past it.
  test.each([
    ['rgba8unorm', true, 511, 511],
    ['rgba8unorm', true, 601, 441],
    ['rgba8unorm-srgb', true, 723, 723],
    ['rgba8unorm-srgb', true, 725, 725],
    ['rgba8unorm-srgb', true, 4095, 4095],
    ['rgba8unorm', false, 4095, 4095],
  ])('%s, weighted: %s, %i×%i', async (format, alphaWeighted, width, height) => {
    const images = [randomBits(format, width, height)];
    if (width < 1000) images.push(nearTies(format, width, height));
    for (const image of images) {
      const levels = chainOf(image, { alphaWeighted });
      const expected = await execute(backends.cpu, levels, image);
      for (const bandBytes of width < 1000 ? [undefined, image.data.length / 5] : [undefined])
        expectSameBytes(await execute(backends.gpu, levels, image, { tiled: true, bandBytes }), expected);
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
    expect(gpuFusion(limited.gpu.device).oddSide).toBe(8);
    expectSameBytes(
      await execute(limited.gpu, levels, image, { tiled: true }),
      await execute(limited.cpu, levels, image),
    );
  });
});
