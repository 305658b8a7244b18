import { describe, expect, test } from 'vitest';
import { FORMATS, isFloat } from '../../../../core/formats.ts';
import { fullChainLength } from '../../../../core/texture.ts';
import { createSampler } from '../../../../engine/index.ts';
import { extendVolumeChain } from '../../../../engine/operations/mips/volume.ts';
import {
  AVERAGE,
  execute,
  expectSameBytes,
  expectVerified,
  randomImage,
  sourceOf,
  useBackends,
} from '../../../support/backends.ts';
import { pngOf, useEngine } from '../../../support/engine.ts';
import { validKtx2 } from '../../../support/ktx.ts';

const suite = useEngine();
const raw = (rawFormat, rawWidth, rawHeight, rawDepth) => ({
  op: 'mips',
  backend: 'cpu',
  rawFormat,
  rawWidth,
  rawHeight,
  rawDepth,
});
const levelsOf = ({ ktx }) => ktx.levels.map(({ levelData }) => [...levelData]);
const sizesOf = ({ report }) =>
  report.levels.map(({ width, height, depth }) => `${width}x${height}x${depth}`);
const RAMP = Uint8Array.from({ length: 16 }, (_, at) => 8 * at);
const grey = (...values) =>
  pngOf(
    values.length,
    values.map((value) => [value, value, value, 255]),
  );

describe('kernels', () => {
  const backends = useBackends();
  test.each([
    ['rgba8unorm-srgb', 9, 6, 7, { alphaWeighted: true }],
    ['r8unorm', 1, 1, 13, {}],
    ['rg16snorm', 4, 1, 2, { filter: 'bilinear' }],
    ['r32uint', 7, 7, 7, { filter: 'spd' }],
    ['rgba16float', 5, 12, 3, { alphaWeighted: true }],
    ['rg32float', 6, 5, 11, { reduction: 'minmax' }],
    ['rgba8unorm-srgb', 9, 6, 7, { filter: 'kaiser', alphaWeighted: true }],
    ['r16unorm', 1, 1, 13, { filter: 'lanczos3' }],
    ['rgba16float', 12, 5, 4, { filter: 'mitchell' }],
    ['r32uint', 8, 8, 2, { filter: 'lanczos3' }],
  ])(
    '%s of %i×%i×%i %j matches the oracle, whole and in bands',
    async (format, width, height, depth, rule) => {
      const [size, image] = [{ width, height, depth }, randomImage(format, width, height * depth)];
      const levels = extendVolumeChain([sourceOf(image)], size, fullChainLength(size), {
        ...AVERAGE,
        ...rule,
      });
      const results = [];
      for (const backend of [backends.gpu, backends.cpu]) {
        const whole = await execute(backend, levels, image);
        expectVerified(whole, backend.name);
        expectSameBytes(whole, await execute(backend, levels, image, { bandBytes: 200 }), backend.name);
        results.push(whole);
      }
      if (!isFloat(FORMATS[format])) expectSameBytes(results[0], results[1]);
    },
  );
});

test.each(['gpu', 'cpu', 'reference'])(
  '%s halves all three axes, and the file is a valid 3D texture',
  async (backend) => {
    const made = await suite.texture({ ...raw('r8unorm', 2, 2, 4), backend }, RAMP);
    expect(made.ktx).toMatchObject({
      pixelWidth: 2,
      pixelHeight: 2,
      pixelDepth: 4,
      layerCount: 0,
      faceCount: 1,
    });
    expect(sizesOf(made)).toEqual(['2x2x4', '1x1x2', '1x1x1']);
    expect(levelsOf(made)).toEqual([[...RAMP], [28, 92], [60]]);
  },
);

test('a wide filter weighs all three axes: a triangle gives a texel (3/8)³ and (1/8)³ of a near and a far one', async () => {
  const texels = new Float32Array(8 * 8 * 8);
  texels[(3 * 8 + 3) * 8 + 3] = 512;
  const job = { ...raw('r32float', 8, 8, 8), filter: 'triangle', verify: true };
  const level = new Float32Array(
    Uint8Array.from(levelsOf(await suite.texture(job, new Uint8Array(texels.buffer)))[1]).buffer,
  );
  const at = (x, y, z) => level[(4 * z + y) * 4 + x];
  expect([at(1, 1, 1), at(1, 1, 2), at(2, 1, 2), at(2, 2, 2), at(1, 1, 0)]).toEqual([27, 9, 3, 1, 0]);
});

test('ringing across slices makes no negative light', async () => {
  const texels = Float32Array.from({ length: 16 }, (_, slice) => (slice === 8 ? 100 : 0));
  const job = { ...raw('r32float', 1, 1, 16), filter: 'lanczos3', verify: true };
  const level = new Float32Array(
    Uint8Array.from(levelsOf(await suite.texture(job, new Uint8Array(texels.buffer)))[1]).buffer,
  );
  expect(Math.min(...level)).toBe(0);
});

test('files are slices: colour is averaged in linear light, and folds keep the extremes', async () => {
  const slices = [grey(0), grey(255)];
  const job = { op: 'mips', backend: 'cpu', volume: true };
  expect(levelsOf(await suite.texture(job, ...slices))[1]).toEqual([188, 188, 188, 255]);
  expect(levelsOf(await suite.texture({ ...job, reduction: 'min' }, ...slices))[1]).toEqual([0, 0, 0, 255]);
});

test('layers become slices and slices layers, from level 0', async () => {
  const array = await suite.texture({ op: 'mips', backend: 'cpu', role: 'data' }, grey(0, 10), grey(20, 50));
  const volume = await suite.texture({ op: 'mips', backend: 'cpu', volume: true }, array.result.bytes());
  expect([levelsOf(volume)[1], volume.warnings]).toEqual([[20, 20, 20, 255], ['levels-ignored']]);
  const again = await suite.texture({ op: 'mips', backend: 'cpu', volume: false }, volume.result.bytes());
  expect([again.ktx.pixelDepth, again.ktx.layerCount, levelsOf(again)]).toEqual([0, 2, levelsOf(array)]);
});

test('flipY turns each slice and keeps their order', async () => {
  const made = await suite.texture({ ...raw('r8unorm', 1, 2, 2), flipY: true }, Uint8Array.of(1, 2, 3, 4));
  expect([levelsOf(made)[0], made.ktx.keyValue.KTXorientation]).toEqual([[2, 1, 4, 3], 'rui']);
});

test.each([
  [{ size: 'half' }, '20x2x35'],
  [{ size: 'pow2' }, '32x4x64'],
  [{ size: 'max:7' }, '4x1x7'],
  [{ size: '8x8' }, '8x8x70'],
  [{ size: '1x1x2' }, '1x1x2'],
  [{ onlyLevel: 2, levels: 3 }, '10x1x17'],
  [{ role: 'normal', format: 'rg8snorm', levels: 3 }, '40x5x70'],
  [{ swizzle: 'bgr1', outputAlpha: 'premultiplied', zstd: 3, levels: 2 }, '40x5x70'],
])('%j of a 40×5×70 volume gives %s', async (options, size) => {
  const made = await suite.texture(
    { ...raw('rgba8unorm', 40, 5, 70), levels: 1, ...options },
    randomImage('rgba8unorm', 40, 350).data,
  );
  expect([sizesOf(made)[0], made.report.verify.status]).toEqual([size, 'pass']);
});

test('pack keeps every level, color every slice, and a pipeline the volume', async () => {
  const chain = (await suite.run(raw('r8unorm', 2, 2, 4), [RAMP])).bytes();
  const packed = await suite.texture({ op: 'pack', backend: 'cpu', format: 'r8uint' }, chain);
  expect(levelsOf(packed)).toEqual([[...RAMP], [28, 92], [60]]);
  const steps = [{ op: 'color', from: 'srgb', to: 'srgb' }, { op: 'mips' }];
  const piped = await suite.texture(
    { op: 'pipeline', backend: 'cpu', volume: true, steps },
    grey(0),
    grey(255),
  );
  expect(levelsOf(piped)).toEqual([
    [0, 0, 0, 255, 255, 255, 255, 255],
    [188, 188, 188, 255],
  ]);
});

test('stats measures the whole volume, or one slice of one level', async () => {
  const chain = (await suite.run(raw('r8uint', 2, 2, 4), [RAMP])).bytes();
  const figures = async (options) =>
    (await suite.run({ op: 'stats', backend: 'cpu', verify: true, ...options }, [chain])).report.figures
      .layers;
  expect(await figures({})).toMatchObject([{ texels: 16, mean: [60], max: [120], maxAt: [[1, 1, 3]] }]);
  expect(await figures({ onlyLevel: 1, onlyLayer: 1 })).toMatchObject([{ texels: 1, mean: [92] }]);
});

test.each([{ format: 'bc4' }, { format: 'bc7' }, { format: 'astc-4x4' }, { encode: 'uastc' }])(
  '%j compresses each slice alone, also where a slice is no whole number of blocks',
  async (options) => {
    const job = raw('rgba8unorm', 6, 6, 5);
    const { data } = randomImage('rgba8unorm', 6, 30);
    const result = await suite.run({ ...job, ...options, verify: true }, [data]);
    expect(validKtx2(result.bytes())).toMatchObject({ pixelDepth: 5, levelCount: 3 });
    const blocks = async (more) => [
      ...(await suite.run({ ...job, ...options, container: 'raw', ...more }, [data])).bytes(),
    ];
    const slices = [
      await blocks({ onlyLevel: 1, onlyLayer: 0 }),
      await blocks({ onlyLevel: 1, onlyLayer: 1 }),
    ];
    expect(await blocks({ onlyLevel: 1 })).toEqual(slices.flat());
    if (options.format === 'bc4')
      expect(result.report.verify.blocks.map((level) => level.blocks)).toEqual([20, 2, 1]);
  },
);

test('a .cube table keeps its values as data, in any format', async () => {
  const table = Buffer.from(`LUT_3D_SIZE 2\n${'0.2 0.4 1\n'.repeat(8)}`);
  const made = await suite.texture({ op: 'pack', backend: 'cpu', format: 'rgba8unorm' }, table);
  expect([made.ktx.pixelDepth, levelsOf(made)[0].slice(0, 4), made.warnings]).toEqual([
    2,
    [51, 102, 255, 255],
    [],
  ]);
  expect((await suite.engine.plan({ op: 'mips' }, [table])).options).toMatchObject({
    role: 'data',
    levels: 2,
  });
});

test("another program's volume is judged, and a wrong texel is placed in its slice", async () => {
  const candidate = Uint8Array.of(...RAMP, 28, 92, 60);
  const judge = (options = {}) =>
    suite.engine.verify({ ...raw('r8unorm', 2, 2, 4), backend: undefined, ...options }, [], {
      parts: { candidate },
    });
  expect((await judge()).status).toBe('pass');
  expect((await judge({ reduction: 'max', match: 'conservative' })).status).toBe('fail');
  candidate.set([56, 120, 121], 16);
  expect((await judge({ reduction: 'max', match: 'conservative' })).status).toBe('pass');
  candidate.set([28, 90, 59], 16);
  const { levels } = await judge();
  expect(levels.map(({ mismatches }) => mismatches)).toEqual([0, 1, 0]);
  expect(levels[1]).toMatchObject({
    height: 1,
    depth: 2,
    firstMismatches: [{ layer: 1, x: 0, y: 0, expected: [92] }],
  });
});

test.each([
  [{ filter: 'kaiser', wrap: 'repeat' }, 'filter=kaiser cannot wrap across the slices'],
  [{ bleed: true }, 'bleed cannot work across the slices'],
  [{ cube: true, volume: true }, 'cannot be a cube too'],
  [{ rawLayers: 2 }, 'give one of rawDepth and rawLayers'],
  [{ rawDepth: 5 }, 'needed for 2x2x5 r8unorm'],
  [{ levels: 4 }, 'more than the 3 that 2×2×4 has'],
  [{ container: 'png' }, 'choose one with onlyLayer'],
  [{ onlyLevel: 1, onlyLayer: 2 }, 'onlyLayer 2 is past the last slice; use 0 to 1'],
  [{ target: 'gltf' }, 'cannot load volumes'],
  [{ target: 'three', format: 'bc7' }, 'cannot load compressed volumes'],
  [{ volume: false, size: '2x2x2' }, 'the input is no volume'],
  [{ op: 'convolve', kernel: 'box:3' }, 'convolve does not take a volume'],
  [{ size: '2x2x4096' }, 'depth 4096 is over the limit of 2048'],
  [{ size: '2048x2048x1024' }, 'texel byte count'],
])('%j is refused', async (options, message) => {
  await expect(suite.engine.plan({ ...raw('r8unorm', 2, 2, 4), ...options }, [RAMP])).rejects.toThrow(
    message,
  );
});

test('a volume is not taken for a 2D texture', async () => {
  const chain = (await suite.run(raw('r8unorm', 2, 2, 4), [RAMP])).bytes();
  await expect(createSampler(chain)).rejects.toThrow('this is a volume');
  await expect(suite.run({ op: 'update' }, [grey(1, 2)], { parts: { chain } })).rejects.toThrow(
    'cannot be a volume',
  );
  await expect(suite.run({ op: 'mips' }, [chain, chain])).rejects.toThrow('give volume=true');
});
