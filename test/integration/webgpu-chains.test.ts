import { describe, expect, it } from 'vitest';
import { TEXEL_FORMAT_NAMES, FORMATS, isFloat } from '../../core/formats.ts';
import { preferredLimits, prepareHiz, prepareMips } from '../../engine/device/index.ts';
import { randomBits, randomImage } from '../support/backends.ts';
import {
  expectSameLevels,
  FEATURE_LEVELS,
  serviceLevels,
  SHAPES,
  T,
  useDevice,
  withProperties,
} from '../support/device.ts';
import { useEngine } from '../support/engine.ts';

const STORAGE = /^(rgba8(u|s)(norm|int)|rgba16([us]int|float)|(r|rgba)32.*)$/;
const DIRECT = T.TEXTURE_BINDING | T.STORAGE_BINDING;
const service = useEngine();

async function expectMips(gpu, image, { device = gpu.device, layers = 1, options = {}, ...descriptor }) {
  const texture = gpu.texture(image, { layers, ...descriptor });
  gpu.run(await prepareMips(device, texture, options));
  // Float means are the same on one device only: its division and its denormals are its own.
  const backend = isFloat(FORMATS[image.format]) ? 'gpu' : 'cpu';
  const expected = await serviceLevels(service, { op: 'mips', backend, ...options }, image, layers);
  const label = `${image.format} ${image.width}×${image.height} ${JSON.stringify({ options, descriptor })}`;
  expectSameLevels(await gpu.levels(texture), [image.data, ...expected.slice(1)], label);
  texture.destroy();
}

describe.each(FEATURE_LEVELS)('on a %s device', (featureLevel) => {
  const gpu = useDevice(featureLevel);
  const usageFor = (format) => (STORAGE.test(format) ? DIRECT : T.TEXTURE_BINDING);
  // SwiftShader stores Inf in a half-float storage texture as NaN, as the manual warns, so there it goes by copies.
  const usageForInfinity = (format) =>
    format.endsWith('16float') && gpu.device.adapterInfo.architecture === 'swiftshader'
      ? T.TEXTURE_BINDING
      : usageFor(format);

  it.each(['rgba8unorm', 'rgba8unorm-srgb', 'rgba16float', 'rgb9e5ufloat'])(
    "%s has the service's bytes at every shape",
    async (format) => {
      const { asHardware } = gpu;
      for (const [width, height] of SHAPES) {
        for (const device of [gpu.device, asHardware])
          await expectMips(gpu, randomImage(format, width, height), { device, usage: usageFor(format) });
      }
    },
  );

  // The others need a feature.
  const formats = TEXEL_FORMAT_NAMES.filter(
    (name) => !/16[us]norm/.test(name) && (featureLevel === 'core' || name !== 'bgra8unorm-srgb'),
  );
  it.each(formats)('any bits of %s', async (format) => {
    await expectMips(gpu, randomBits(format, 36, 20), { usage: usageFor(format) });
  });

  it.each(['r8unorm', 'rg8snorm', 'rgba16float', 'rgba32uint'])('%s by copies alone', async (format) => {
    await expectMips(gpu, randomBits(format, 70, 3 * 18), { layers: 3 });
  });

  it('follows the options', async () => {
    for (const options of [
      { reduction: 'min' },
      { reduction: 'minmax' },
      { oddSizes: 'spd' },
      { oddSizes: 'bilinear' },
      { alpha: 'independent' },
    ])
      await expectMips(gpu, randomBits('rgba16float', 38, 22), {
        usage: options.reduction ? usageForInfinity('rgba16float') : DIRECT,
        options,
      });
    await expectMips(gpu, randomImage('rgba8unorm', 38, 22), { usage: DIRECT, options: { role: 'color' } });
  });

  it.each([
    ['2d-array', 1],
    ['2d-array', 3],
    ['2d-array', 6],
    ['cube', 6],
  ])('a %s of %i layers', async (textureBindingViewDimension, layers) => {
    await expectMips(gpu, randomImage('rgba8unorm', 20, 20 * layers), {
      layers,
      usage: DIRECT,
      textureBindingViewDimension,
    });
  });

  it.each([T.TEXTURE_BINDING, 0])(
    'works in bands where a level is larger than a binding (usage %i)',
    async (usage) => {
      const { maxStorageTexturesPerShaderStage, maxComputeInvocationsPerWorkgroup, maxBufferSize } =
        gpu.device.limits;
      const limits = {
        maxStorageTexturesPerShaderStage,
        maxComputeInvocationsPerWorkgroup,
        maxBufferSize,
        maxStorageBufferBindingSize: 40_000,
      };
      for (const [width, height] of [
        [128, 512],
        [192, 416],
        [255, 257],
      ]) {
        const device = withProperties(gpu.asHardware, { limits });
        for (const oddSizes of ['area', 'bilinear', 'spd'])
          await expectMips(gpu, randomImage('rgba8unorm-srgb', width, height), {
            device,
            usage,
            options: { oddSizes },
          });
      }
    },
  );

  it.each([
    ['r32float', 'max'],
    ['rg32float', 'minmax'],
    ['r16float', 'min'],
    ['rgba16float', 'minmax'],
  ])('Hi-Z in %s (%s)', async (format, reduction) => {
    for (const [width, height] of SHAPES) {
      const depths = randomBits('r32float', width, height);
      const source = gpu.texture(depths, { usage: T.TEXTURE_BINDING });
      for (const size of [
        [width, height],
        [Math.max(1, width >> 1), Math.max(1, height >> 1)],
        [32, 64],
      ]) {
        const output = gpu.texture(
          { format, width: size[0], height: size[1] },
          { usage: usageForInfinity(format) },
        );
        gpu.run(await prepareHiz(gpu.device, { source, output, reduction }));
        const job = { op: 'hiz', format, reduction, size: size.join('x') };
        expectSameLevels(
          await gpu.levels(output),
          await serviceLevels(service, job, depths),
          `${width}×${height} to ${job.size}`,
        );
      }
    }
  });
});

describe('with the preferred limits and every format', () => {
  const gpu = useDevice('core', (adapter) => ({
    requiredLimits: preferredLimits(adapter),
    requiredFeatures: ['texture-formats-tier1', 'bgra8unorm-storage'].filter((name) =>
      adapter.features.has(name),
    ),
  }));

  it.each([
    [2048, 2048],
    [1920, 1080],
  ])('%i×%i', async (width, height) => {
    await expectMips(gpu, randomBits('rgba8unorm', width, height), { device: gpu.asHardware, usage: DIRECT });
  });

  it('makes as many levels a dispatch as it may bind', async () => {
    const texture = gpu.texture({ format: 'rgba8unorm', width: 64, height: 64 }, { usage: DIRECT });
    const { dispatches } = await prepareMips(gpu.asHardware, texture);
    expect(dispatches).toHaveLength(gpu.device.limits.maxStorageTexturesPerShaderStage >= 6 ? 1 : 2);
  });

  it.for(['bgra8unorm', 'r8snorm', 'rg16unorm', 'rgba16snorm', 'rgb10a2unorm', 'rg11b10ufloat'])(
    'stores %s',
    async (format, { skip }) => {
      skip(
        !gpu.device.features.has(
          FORMATS[format].offsets[0] > 0 ? 'bgra8unorm-storage' : 'texture-formats-tier1',
        ),
      );
      await expectMips(gpu, randomBits(format, 36, 20), { usage: DIRECT });
    },
  );
});
