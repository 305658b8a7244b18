import { describe, expect, it } from 'vitest';
import { FORMATS } from '../../core/formats.ts';
import { EFFORTS } from '../../core/steps/blocks.ts';
import { levelSize, rowBytes, unstack } from '../../core/texture.ts';
import { prepareCompress, prepareMips } from '../../engine/device/index.ts';
import { decodeBlocks } from '../../oracle/blocks/decode.ts';
import { imageFrom, randomImage, texelsOf } from '../support/backends.ts';
import { expectSameLevels, serviceLevels, T, useDevice, withProperties } from '../support/device.ts';
import { useEngine } from '../support/engine.ts';
import { sampledTexels } from '../support/sampled-texels.ts';

const service = useEngine();
const gpu = useDevice('core', () => ({ requiredFeatures: ['texture-compression-bc'] }));
const LOADED = { usage: T.TEXTURE_BINDING };
const ONE_LEVEL = { ...LOADED, mipLevelCount: 1 };

/** Runs the work, and returns each level's blocks without their padding. */
async function blocksOf(on, options, device = on.device) {
  const work = await prepareCompress(device, options);
  on.submit((encoder) => work.encode(encoder));
  const levels = [];
  for (const { blocks, size } of work.levels) {
    const padded = new Uint8Array((await on.floats(blocks.buffer)).buffer, blocks.offset);
    const length = rowBytes({ format: options.format, width: size[0], height: size[1] });
    const rows = Array.from({ length: blocks.rowsPerImage * size[2] }, (_, row) =>
      padded.subarray(row * blocks.bytesPerRow).subarray(0, length),
    );
    levels.push(Buffer.concat(rows));
  }
  work.release();
  return levels;
}

function jobBlocks(image, options, layers = 1) {
  const role = options.format.endsWith('srgb') ? 'color' : 'data';
  return serviceLevels(service, { op: 'mips', role, levels: 1, ...options }, image, layers);
}

describe("prepareCompress gives a job's blocks", () => {
  describe.each([
    ['rgba8unorm', 'bc1-rgba-unorm'],
    ['rgba8unorm', 'bc3-rgba-unorm'],
    ['r8unorm', 'bc4-r-unorm'],
    ['rg8snorm', 'bc5-rg-snorm'],
    ['rgba16float', 'bc6h-rgb-ufloat'],
    ['rgba8unorm', 'bc7-rgba-unorm'],
  ])('from %s to %s', (own, format) => {
    it.each(EFFORTS)('at effort=%s', async (effort) => {
      const image = randomImage(own, 21, 10);
      const blocks = await blocksOf(gpu, { source: gpu.texture(image, ONE_LEVEL), format, effort });
      expectSameLevels(blocks, await jobBlocks(image, { format, effort }));
    });
  });

  it.each([
    ['rgba8unorm-srgb', 'bc1-rgba-unorm-srgb'],
    ['rgba8unorm-srgb', 'bc1-rgba-unorm'],
    ['rgba8unorm', 'bc1-rgba-unorm-srgb'],
    ['bgra8unorm-srgb', 'bc1-rgba-unorm-srgb'],
    ['r8unorm', 'bc1-rgba-unorm'],
    ['rgba8unorm-srgb', 'etc2-rgba8unorm-srgb'],
    ['r8unorm', 'eac-r11unorm'],
    ['rgba16float', 'bc1-rgba-unorm-srgb'],
    ['rgba8unorm', 'bc5-rg-unorm'],
    ['rgb10a2unorm', 'bc5-rg-unorm'],
    ['r32float', 'bc4-r-snorm'],
    ['rgba32float', 'bc6h-rgb-float'],
    ['rgb9e5ufloat', 'bc6h-rgb-ufloat'],
  ])('converting %s for %s', async (own, format) => {
    const image = randomImage(own, 9, 6);
    const blocks = await blocksOf(gpu, { source: gpu.texture(image, ONE_LEVEL), format });
    expectSameLevels(blocks, await jobBlocks(image, { format }));
  });

  it('in UASTC, with an alpha test', async () => {
    const [image, options] = [randomImage('rgba8unorm-srgb', 21, 10), { effort: 'fast', alphaCutoff: 0.4 }];
    const source = gpu.texture(image, ONE_LEVEL);
    const blocks = await blocksOf(gpu, { source, format: 'uastc-4x4-unorm-srgb', ...options });
    expectSameLevels(blocks, await jobBlocks(image, { format: image.format, encode: 'uastc', ...options }));
  });

  it('in ASTC, whose bands are of whole blocks', async () => {
    const [image, options] = [
      randomImage('rgba8unorm', 21, 70),
      { format: 'astc-6x5-unorm', effort: 'fast' },
    ];
    const limits = withProperties(gpu.device.limits, { maxStorageBufferBindingSize: 16384 });
    const source = gpu.texture(image, ONE_LEVEL);
    const blocks = await blocksOf(gpu, { source, ...options }, withProperties(gpu.device, { limits }));
    expectSameLevels(blocks, await jobBlocks(image, options));
  });

  it('in linear light, from sRGB to BC6H', async () => {
    const [image, format] = [randomImage('rgba8unorm-srgb', 8, 8), 'bc6h-rgb-ufloat'];
    const blocks = await blocksOf(gpu, { source: gpu.texture(image, ONE_LEVEL), format });
    expectSameLevels(blocks, await jobBlocks(image, { format, role: 'color' }));
  });

  it.each(['bc1-rgba-unorm', 'bc3-rgba-unorm'])('in %s with an alpha test', async (format) => {
    const image = randomImage('rgba8unorm', 24, 20);
    const source = gpu.texture(image, ONE_LEVEL);
    const blocks = await blocksOf(gpu, { source, format, alphaCutoff: 0.4 });
    expectSameLevels(blocks, await jobBlocks(image, { format, alphaCutoff: 0.4 }));
    expect(blocks).not.toEqual(await blocksOf(gpu, { source, format }));
  });

  it.each([
    ['loads', T.TEXTURE_BINDING],
    ['copies', 0],
  ])('for every level and layer, in bands, by %s', async (_, usage) => {
    const [image, format] = [randomImage('rg8unorm', 135, 3 * 45), 'bc5-rg-unorm'];
    const source = gpu.texture(image, { usage, layers: 3 });
    gpu.run(await prepareMips(gpu.device, source));
    const limits = withProperties(gpu.device.limits, { maxStorageBufferBindingSize: 16384 });
    const small = withProperties(gpu.device, { limits });
    const expected = await jobBlocks(image, { format, levels: 8 }, 3);
    expectSameLevels(await blocksOf(gpu, { source, format }, small), expected);
    expectSameLevels(await blocksOf(gpu, { source: { texture: source, mipLevel: 2 }, format }), [
      expected[2],
    ]);
  });

  describe('in compatibility mode', () => {
    const compatible = useDevice('compatibility');

    it.each(['2d-array', 'cube'])('for a %s', async (textureBindingViewDimension) => {
      const [image, format] = [randomImage('rgba8unorm', 8, 6 * 8), 'bc7-rgba-unorm'];
      const source = compatible.texture(image, { ...ONE_LEVEL, layers: 6, textureBindingViewDimension });
      expectSameLevels(await blocksOf(compatible, { source, format }), await jobBlocks(image, { format }, 6));
    });
  });
});

describe('prepareCompress', () => {
  // How far a device may be from the exact decoding. It may interpolate BC5 less exactly.
  it.each([
    ['rgba8unorm', 'bc7-rgba-unorm', 255, 0.01],
    ['rgba16float', 'bc6h-rgb-float', 1, 0],
    ['rg8unorm', 'bc5-rg-unorm', 255, 1.01],
  ])('fills a texture that samples as the blocks decode, from %s to %s', async (own, format, one, slack) => {
    const image = imageFrom(own, 76, 2 * 12, (x, y) =>
      [x / 76, y / 24, ((x + y) % 5) / 40, 1].slice(0, FORMATS[own].channels).map((value) => value * one),
    );
    const source = gpu.texture(image, { ...LOADED, layers: 2 });
    gpu.run(await prepareMips(gpu.device, source));
    const { mipLevelCount } = source;
    const usage = T.TEXTURE_BINDING | T.COPY_DST;
    const texture = gpu.device.createTexture({ format, size: [76, 12, 2], mipLevelCount, usage } as any);
    const work = await prepareCompress(gpu.device, { source, format } as any);
    gpu.submit((encoder) => {
      work.encode(encoder);
      for (const { blocks, mipLevel, size } of work.levels)
        encoder.copyBufferToTexture(blocks, { texture, mipLevel }, size);
    });
    work.release();

    const levels = await blocksOf(gpu, { source, format });
    expect(levels).toHaveLength(7);
    for (const [level, data] of levels.entries()) {
      const { width, height } = levelSize(texture, level);
      for (const [layer, blocks] of unstack(
        { format, width, height: 2 * height, data } as any,
        2,
      ).entries()) {
        const sampled = texelsOf(await sampledTexels(gpu.device, texture, level, layer));
        const differences = texelsOf(decodeBlocks(blocks, own as any)).flatMap((texel, at) =>
          texel.map((code, channel) => Math.abs(code - one * sampled[at][channel])),
        );
        expect(Math.max(...differences), `level ${level}, layer ${layer}`).toBeLessThanOrEqual(slack);
      }
    }
  });

  it('fits in a compute pass, and reads the texture anew each time', async () => {
    const [first, second] = [1, 2].map((seed) => randomImage('r8unorm', 16, 4, seed));
    const [source, format] = [gpu.texture(first, ONE_LEVEL), 'bc4-r-unorm' as const];
    const work = await prepareCompress(gpu.device, { source, format });
    for (const image of [first, second]) {
      gpu.device.queue.writeTexture({ texture: source }, image.data, { bytesPerRow: 16 }, [16, 4]);
      gpu.submit((encoder) => {
        const pass = encoder.beginComputePass();
        work.encodePass(pass);
        pass.end();
      });
      const blocks = new Uint8Array((await gpu.floats(work.levels[0].blocks.buffer)).buffer, 0, 32);
      expectSameLevels([blocks], await jobBlocks(image, { format }));
    }
    work.release();
  });

  it.each([
    [{}, { format: undefined }, /give a format: bc1-rgba-unorm, /],
    [{}, { format: 'etc2-rgb8a1unorm' }, /format cannot be "etc2-rgb8a1unorm"; use bc1-rgba-unorm, /],
    [{}, { effort: 'slow' }, /effort cannot be "slow"; use fast, normal, best/],
    [{}, { source: undefined }, /the source is no texture; give a GPUTexture/],
    [{}, { alphaCutoff: 128 }, /alphaCutoff is 128; use a number from 0 to 1/],
    [{}, { format: 'bc5-rg-unorm', alphaCutoff: 0.5 }, /bc5-rg-unorm has no alpha to test/],
    [{}, { format: 'bc5-rg-snorm' }, /rgba8unorm and bc5-rg-snorm have different ranges; use a unorm/],
    [{ format: 'rgba8snorm' }, {}, /different ranges; use bc4-r-snorm/],
    [{ format: 'rgba8uint' }, {}, /rgba8uint cannot be compressed/],
    [{ format: 'depth32float' }, {}, /depth32float cannot be compressed/],
    [{ format: 'bc1-rgba-unorm' }, {}, /use an uncompressed colour format/],
    [{ dimension: '3d' }, {}, /the texture is 3d/],
    [{ usage: T.COPY_DST }, {}, /create it with TEXTURE_BINDING or COPY_SRC/],
  ])('refuses a texture with %o and the options %o', async (descriptor, options, message) => {
    const source = gpu.device.createTexture({
      format: 'rgba8unorm',
      size: [8, 8],
      ...LOADED,
      ...descriptor,
    } as any);
    const given = { source, format: 'bc7-rgba-unorm', ...options } as any;
    await expect(prepareCompress(gpu.device, given)).rejects.toThrow(message);
  });

  it('refuses a level whose blocks no buffer holds', async () => {
    const source = gpu.texture(randomImage('r8unorm', 4, 4 * 40), { ...ONE_LEVEL, layers: 40 });
    const small = withProperties(gpu.device, {
      limits: withProperties(gpu.device.limits, { maxBufferSize: 8192 }),
    });
    await expect(prepareCompress(small, { source, format: 'bc4-r-unorm' })).rejects.toThrow(
      /level 0 take 10240 bytes.*request a larger maxBufferSize/,
    );
  });
});
