import { describe, expect, it } from 'vitest';
import { FORMATS } from '../../core/formats.ts';
import { tileLevelSize } from '../../core/steps/tiles.ts';
import { prepareConvolution, prepareScalar, prepareTiles } from '../../engine/device/index.ts';
import { imageFrom, randomBits, randomImage, texelsOf } from '../support/backends.ts';
import { expectSameLevels, FEATURE_LEVELS, serviceLevels, SHAPES, T, useDevice } from '../support/device.ts';
import { useEngine } from '../support/engine.ts';

const service = useEngine();
const onGpu = { backend: 'gpu' };
const bytesOf = (floats) => Buffer.from(floats.buffer);
const sum = (values) => values.reduce((a, b) => a + b, 0);
/** Small whole numbers, whose sums are exact in any order. */
const wholeAt = (x, y, channel) => ((x * 7 + y * 13 + channel * 5 + ((x * y) % 11)) % 9) - 2;

function blockOf([width, height], side, bx, by) {
  const length = (size, at) => Math.min(side, size - at * side);
  const [across, down] = [length(width, bx), length(height, by)];
  return Array.from({ length: across * down }, (_, at) => [
    bx * side + (at % across),
    by * side + Math.floor(at / across),
  ]);
}

describe.each(FEATURE_LEVELS)('on a %s device', (featureLevel) => {
  const gpu = useDevice(featureLevel);

  async function expectTiles(image, options, { layers = 1, job = {} } = {}) {
    const expected = Buffer.concat(
      await serviceLevels(service, { op: 'tiles', ...onGpu, ...options, ...job }, image, layers),
    );
    const source = gpu.texture(image, { layers, usage: T.TEXTURE_BINDING });
    const output = gpu.buffer(expected.length);
    gpu.run(await prepareTiles(gpu.device, { source, output, ...options }));
    expectSameLevels([bytesOf(await gpu.floats(output))], [expected], `${image.width}×${image.height}`);
  }

  it.each([
    { blocks: [2, 4, 8, 16, 32, 64], reduction: ['sum', 'average', 'min', 'max'], edges: 'zero-weight' },
    { blocks: [4, 32], reduction: ['weighted', 'argmax', 'payload', 'weight'], edges: 'clamp' },
  ])("tiles have the service's bytes at every shape: %j", async (options) => {
    for (const [width, height] of SHAPES)
      await expectTiles(randomImage('rgba32float', width, height), options);
    await expectTiles(randomImage('rgba32float', 67, 3 * 45), options, { layers: 3 });
  });

  it.each(['rgba8unorm', 'rgba8unorm-srgb', 'rgba8snorm', 'rgb10a2unorm', 'rgba16float'])(
    'tiles of any bits of %s',
    async (format) => {
      const job = { role: FORMATS[format].encoding === 'srgb' ? 'color' : 'data' };
      await expectTiles(randomBits(format, 67, 45), { blocks: [2], reduction: 'average' }, { job });
    },
  );

  it('tiles go into the mips of a half-float texture, and leave the rest of it', async () => {
    const image = randomImage('rgba32float', 67, 45);
    const options = { blocks: [2, 8], edges: 'clamp' };
    const texture = gpu.texture(
      { format: 'rgba16float', width: 33, height: 22 },
      { usage: T.STORAGE_BINDING },
    );
    const expected = await gpu.levels(texture);
    for (const [at, data] of (
      await serviceLevels(service, { op: 'tiles', ...onGpu, ...options }, image)
    ).entries()) {
      const level = { format: 'rgba32float', ...tileLevelSize(image, 1 + 2 * at, 'clamp'), data };
      [expected[2 * at]] = await serviceLevels(service, { op: 'pack', format: 'rgba16float' }, level);
    }
    const source = gpu.texture(image, { usage: T.TEXTURE_BINDING });
    const both = prepareTiles(gpu.device, {
      source,
      output: [texture, { texture, mipLevel: 2 }],
      ...options,
    });
    if (featureLevel === 'core') {
      gpu.run(await both);
    } else {
      await expect(both).rejects.toThrow('a texture of its own');
      for (const mipLevel of [0, 2])
        gpu.run(
          await prepareTiles(gpu.device, {
            source,
            output: [{ texture, mipLevel }],
            ...options,
            blocks: [2 << mipLevel],
          }),
        );
    }
    expectSameLevels(await gpu.levels(texture), expected);
  });

  it('eight channels pass through load, combine and store, each texel once', async () => {
    const wgsl = `
      @group(1) @binding(0) var<storage, read_write> dest: array<array<vec4f, 2>>;
      alias Value = array<vec4f, 2>;
      fn load(texel: vec2u, layer: u32) -> Value { return Value(vec4(1, vec2f(texel), 0), vec4(vec2f(texel), 0, 0)); }
      fn combine(a: Value, b: Value) -> Value { return Value(a[0] + b[0], max(a[1], b[1])); }
      fn store(side: u32, block: vec2u, layer: u32, value: Value) { dest[(side / 32u) * 4096u + block.y * 16u + block.x] = value; }`;
    for (const size of SHAPES) {
      const dest = gpu.buffer(2 * 4096 * 32);
      const expected = await gpu.floats(dest);
      for (const side of [16, 32]) {
        for (let at = 0; at < 4096; at++) {
          const [bx, by] = [at % 16, at >> 4];
          if (bx * side >= size[0] || by * side >= size[1]) continue;
          const texels = blockOf(size, side, bx, by);
          const sums = [0, 1].map((axis) => sum(texels.map((texel) => texel[axis])));
          expected.set([texels.length, ...sums, 0, ...texels.at(-1), 0, 0], 8 * ((side >> 5) * 4096 + at));
        }
      }
      gpu.run(
        await prepareTiles(gpu.device, { size, blocks: [16, 32], channels: 8, hooks: gpu.hooks(wgsl, dest) }),
      );
      expectSameLevels([bytesOf(await gpu.floats(dest))], [bytesOf(expected)], size.join('×'));
    }
  });

  it('a scalar is within its bound of the exact value, at every shape and in every layer', async () => {
    for (const [width, height, layers = 1] of [
      ...SHAPES,
      [67, 45, 3],
      [gpu.device.limits.maxTextureDimension2D - 1, 2],
    ]) {
      const image = randomImage('rgba32float', width, height * layers);
      const source = gpu.texture(image, { layers, usage: T.TEXTURE_BINDING });
      const output = gpu.buffer(16 * layers);
      gpu.run(
        await prepareScalar(gpu.device, {
          source,
          output,
          reduction: ['average', 'max', 'weighted', 'weight'],
        }),
      );
      const [actual, all] = [await gpu.floats(output), texelsOf(image)];
      for (let layer = 0; layer < layers; layer++) {
        const texels = all.slice(layer * width * height, (layer + 1) * width * height);
        const weight = sum(texels.map((texel) => texel[3]));
        const expectNear = (channel, term, divisor) => {
          const bound = 2 ** -17 * sum(texels.map((texel) => Math.abs(term(texel))));
          expect(Math.abs(actual[4 * layer + channel] * divisor - sum(texels.map(term)))).toBeLessThanOrEqual(
            bound,
          );
        };
        expectNear(0, (texel) => texel[0], texels.length);
        expect(actual[4 * layer + 1]).toBe(
          texels.reduce((most, texel) => Math.max(most, texel[1]), -Infinity),
        );
        expectNear(2, (texel) => texel[2] * texel[3], weight);
        expectNear(3, (texel) => texel[3], 1);
      }
    }
  });

  it.each([1, 64, 65, 8161])(
    "reduces %i partials of eight channels, beside them in a tool's buffer",
    async (count) => {
      const partials = Array.from({ length: count }, (_, x) =>
        [0, 1, 2, 3, 4, 5, 6, 7].map((channel) => wholeAt(x, channel + 1, channel)),
      );
      const buffer = gpu.buffer(Float32Array.from([...new Float32Array(64), ...partials.flat()]));
      const reduction = ['sum', 'min', 'max', 'argmin', 'payload', 'sum', 'sum', 'sum'];
      gpu.run(
        await prepareScalar(gpu.device, {
          source: { buffer, offset: 256 },
          size: [count],
          reduction,
          output: buffer,
        }),
      );
      const column = (channel) => partials.map((partial) => partial[channel]);
      const [winner] = partials.toSorted((a, b) => a[3] - b[3] || a[4] - b[4]);
      const expected = [
        sum(column(0)),
        Math.min(...column(1)),
        Math.max(...column(2)),
        winner[3],
        winner[4],
        ...[5, 6, 7].map((channel) => sum(column(channel))),
      ];
      expect([...(await gpu.floats(buffer)).subarray(0, 9)]).toEqual([...expected, 0]);
    },
  );

  it("a frame's tiles are partials of its scalar, in one pass", async () => {
    const image = imageFrom('r32float', 1920, 1080, (x, y) => [wholeAt(x, y, 0)]);
    const source = gpu.texture(image, { usage: T.TEXTURE_BINDING, mipLevelCount: 1 });
    const [partials, output] = [gpu.buffer(30 * 17 * 16), gpu.buffer(16)];
    const reduction = ['sum', 'min', 'max', 'sum'];
    const tiles = await prepareTiles(gpu.device, { source, blocks: [64], reduction, output: partials });
    const scalar = await prepareScalar(gpu.device, { source: partials, size: [30, 17], reduction, output });
    gpu.submit((encoder) => {
      const pass = encoder.beginComputePass();
      for (const work of [tiles, scalar]) work.encodePass(pass);
      pass.end();
    });
    const total = sum(new Float32Array(image.data.buffer));
    expect([...(await gpu.floats(output))]).toEqual([total, -2, 6, total]);
  });

  const uneven = (side) =>
    Array.from({ length: side }, (_, y) => Array.from({ length: side }, (__, x) => wholeAt(x, y, 0) / 50));
  it.each([
    ['r32float', { kernel: uneven(3) }],
    [
      'rg32float',
      { kernel: [1, 2, 1].map((above) => [1, 4, 6, 4, 1].map((beside) => above * beside)), wrap: 'clamp' },
    ],
    ['rgba32float', { kernel: uneven(9), wrap: 'repeat' }],
  ])("convolves %s in place, with the service's bytes", async (format, options) => {
    for (const size of SHAPES.slice(0, 7)) {
      const image = randomImage(format, ...size);
      new Float32Array(image.data.buffer)[0] = Number.NaN;
      const buffer = gpu.buffer(image.data);
      const { channels } = FORMATS[format];
      const work = await prepareConvolution(gpu.device, {
        source: buffer,
        output: buffer,
        size,
        channels,
        ...options,
      });
      expect(work.needsCopies).toBe(false);
      gpu.run(work);
      const expected = await serviceLevels(service, { op: 'convolve', ...onGpu, ...options }, image);
      expectSameLevels([bytesOf(await gpu.floats(buffer))], expected, size.join('×'));
    }
  });
});
