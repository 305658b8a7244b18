import { describe, expect, it } from 'vitest';
import { factorsOf } from '../../../../engine/operations/convolve/convolve-factors.ts';
import { resolveKernel } from '../../../../engine/operations/convolve/convolve-kernel.ts';
import { imageFrom, randomImage } from '../../../support/backends.ts';
import { pngOf, useEngine } from '../../../support/engine.ts';

const { texture, run } = useEngine();
const utf8 = (text) => new TextEncoder().encode(text);
const COUNTING = [
  [1, 2, 3],
  [4, 5, 6],
  [7, 8, 10],
];

function convolve(options, image) {
  const { format: rawFormat, width: rawWidth, height: rawHeight } = image;
  return texture({ op: 'convolve', rawFormat, rawWidth, rawHeight, ...options }, image.data);
}

const row = (values, format = 'r32float') => imageFrom(format, values.length, 1, (x) => [values[x]]);
const near = (values) => values.map((value) => expect.closeTo(value, 3));
const grey = pngOf(1, [[9, 9, 9, 255]]);

describe.each([
  { backend: 'gpu', strategy: 'direct' },
  { backend: 'gpu', strategy: 'fft' },
  { backend: 'cpu', strategy: 'direct' },
  { backend: 'cpu', strategy: 'fft' },
  { backend: 'reference', strategy: 'direct' },
])('$backend, $strategy', (how) => {
  it('turns an impulse into the kernel, and stays one-channel', async () => {
    const impulse = imageFrom('r32float', 3, 3, (x, y) => [Number(x === 1 && y === 1)]);
    const { texels, format, report } = await convolve({ ...how, kernel: COUNTING }, impulse);
    expect(texels(0).flat()).toEqual(near(COUNTING.flat()));
    expect([format, report.levels.length]).toEqual(['r32float', 1]);
    expect(report.figures.strategy).toBe(how.strategy);
    expect(report.options).toMatchObject({ strategy: how.strategy, wrap: 'zero', kernel: COUNTING });
  });

  it.each([
    ['zero', [0, 0, 1]],
    ['repeat', [2, 3, 1]],
    ['clamp', [1, 1, 1]],
  ])('shifts right under wrap=%s', async (wrap, shifted) => {
    const { texels } = await convolve({ ...how, kernel: '[[0,0,0,0,1]]', wrap }, row([1, 2, 3]));
    expect(texels(0).flat()).toEqual(near(shifted));
  });

  it('blurs colour in linear light and data by its codes, with no warning about rounding', async () => {
    const stripes = pngOf(2, [
      [0, 0, 255, 255],
      [255, 0, 255, 255],
    ]);
    const job = { op: 'convolve', ...how, kernel: [[0.375, 0.25, 0.375]], wrap: 'repeat' };
    const color = await texture(job, stripes);
    expect(color.texels(0)[1]).toEqual([137, 0, 255, 255]);
    expect(color.warnings).not.toContain('clamped');
    expect((await texture({ ...job, role: 'data' }, stripes)).texels(0)[1]).toEqual([64, 0, 255, 255]);
  });
});

describe('alpha', () => {
  const cutOut = pngOf(2, [
    [255, 0, 0, 255],
    [0, 255, 0, 0],
  ]);
  const job = { op: 'convolve', kernel: [[0.375, 0.25, 0.375]], wrap: 'repeat' };

  it.each([
    [{}, [137, 225, 0, 64]],
    [{ alpha: 'weighted' }, [255, 0, 0, 64]],
    [{ alpha: 'weighted', outputAlpha: 'premultiplied' }, [137, 0, 0, 64]],
    [{ alpha: 'opaque' }, [137, 225, 0, 255]],
  ])('follows %j', async (options, texel) => {
    expect((await texture({ ...job, ...options }, cutOut)).texels(0)[0]).toEqual(texel);
  });

  it('stays opaque where the file has none', async () => {
    const rgb = imageFrom('rgb9e5ufloat', 1, 1, () => [1, 1, 1]);
    const { texels } = await convolve({ kernel: [[0.5]], format: 'rgba32float' }, rgb);
    expect(texels(0)).toEqual([[0.5, 0.5, 0.5, 1]]);
  });
});

describe('formats', () => {
  it.each([
    ['r8uint', 'r8uint'],
    ['r8uint', 'r8unorm'],
    ['r8unorm', 'r16uint'],
  ])('keeps the scale of codes from %s to %s', async (from, format) => {
    const { texels } = await convolve({ kernel: [[1, 0, 1]], format }, row([10, 20, 30], from));
    expect(texels(0).flat()).toEqual([20, 40, 20]);
  });

  it('warns of what saturates', async () => {
    const { texels, warnings } = await convolve({ kernel: 'sharpen' }, row([0, 200, 0], 'r8unorm'));
    expect([texels(0).flat(), warnings]).toEqual([[0, 255, 0], ['clamped']]);
  });
});

describe('NaN and Inf', () => {
  const holed = row([1, Number.NaN, 1, 1, 1]);
  const kernel = [[1, 1, 1]];

  it('are mended before an FFT, with a warning', async () => {
    const { texels, warnings } = await convolve({ kernel, strategy: 'fft' }, holed);
    expect([texels(0).flat(), warnings]).toEqual([near([1, 2, 2, 3, 2]), ['non-finite']]);
  });

  it('fail the job on request', () =>
    expect(convolve({ kernel, nonFinite: 'error' }, holed)).rejects.toThrow(/1 texel with NaN/));

  it('are kept local, which rules the FFT out', async () => {
    const { texels } = await convolve({ kernel, nonFinite: 'keep' }, holed);
    expect(texels(0).flat()).toEqual([Number.NaN, Number.NaN, Number.NaN, 3, 2]);
    const { report } = await convolve({ kernel: 'box:999', nonFinite: 'keep' }, holed);
    expect(report.figures.strategy).toBe('direct');
    await expect(convolve({ kernel, nonFinite: 'keep', strategy: 'fft' }, holed)).rejects.toThrow(
      /use strategy=direct/,
    );
  });
});

describe('kernels', () => {
  const dense = Array.from({ length: 41 }, (_, y) =>
    Array.from({ length: 41 }, (_, x) => ((x * y) % 7) / 5000),
  );

  it('auto takes direct for a small kernel and the FFT for a large one, which is recorded by its digest', async () => {
    const small = await run({ op: 'convolve', kernel: 'Gaussian:1.0' }, [grey]);
    expect(small.report.options).toMatchObject({ kernel: 'gaussian:1', strategy: 'direct' });
    const inline = await run({ op: 'convolve', kernel: dense }, [grey]);
    expect(inline.report.options).toMatchObject({
      kernel: { width: 41, height: 41, sha256: expect.stringMatching(/^[\da-f]{64}$/) },
      strategy: 'fft',
    });
    const kernel = utf8(`\uFEFF${JSON.stringify(dense, null, 1).replaceAll('\n', '\r\n')}\r\n`);
    const part = await run({ op: 'convolve' }, [grey], { parts: { kernel } });
    expect(part.bytes()).toEqual(inline.bytes());
  });

  it('gives the presets their weights', () => {
    const weights = (preset) => [...resolveKernel(preset, undefined).kernel.weights];
    expect(weights('box:3')).toEqual(Array.from({ length: 9 }, () => Math.fround(1 / 9)));
    expect(weights('sharpen:0.5')).toEqual([0, -0.5, 0, -0.5, 3, -0.5, 0, -0.5, 0]);
    const gaussian = weights('gaussian:2');
    expect(gaussian).toHaveLength(17 * 17);
    expect(gaussian.reduce((a, b) => a + b)).toBeCloseTo(1, 6);
    expect(gaussian[144 + 2] / gaussian[144]).toBeCloseTo(Math.exp(-0.5), 6);
  });

  it('splits only a separable kernel, and its two passes give the whole sum', async () => {
    const product = [2, -1, 0.3].map((above) => [0.1, 0, 7, -3, 1].map((beside) => above * beside));
    const passes = (spec) => factorsOf(resolveKernel(spec, undefined).kernel).length;
    expect([product, 'gaussian:9', 'box:31', COUNTING, 'sharpen'].map(passes)).toEqual([2, 2, 2, 1, 1]);
    const image = randomImage('r32float', 9, 7);
    const [direct, fft] = await Promise.all(
      ['direct', 'fft'].map((strategy) => convolve({ kernel: product, wrap: 'clamp', strategy }, image)),
    );
    expect(direct.texels(0).flat()).toEqual(near(fft.texels(0).flat()));
  });

  it.each([
    [undefined, /needs a kernel/],
    [[[1, 2]], /2×1, and an even side has no centre/],
    ['[[1,2,3],[1],[1,2,3]]', /ragged: row 2 has 1/],
    [[], /empty/],
    [[[]], /empty/],
    [[[1, Number.NaN, 1]], /row 1, column 2 is NaN/],
    ['[[1e999]]', /row 1, column 1 is Infinity/],
    [[['1']], /row 1, column 1 is "1"/],
    ['[[NaN]]', /not JSON/],
    [[1, 2, 1], /not a list of rows/],
    [[Array.from({ length: 1025 }, () => 1)], /at most 1023/],
    ['box:4', /odd N/],
    ['gaussian', /gaussian:SIGMA, with a sigma/],
    ['sharpen:', /amount from 0/],
    ['blur', /JSON rows such as/],
  ])('refuses a bad kernel with its cause (%#)', (kernel, message) =>
    expect(run({ op: 'convolve', kernel }, [grey])).rejects.toMatchObject({
      code: 'bad-option',
      message: expect.stringMatching(message),
    }),
  );

  it('refuses a bad part, and a kernel that is given twice', async () => {
    const withPart = (kernel, job = {}) => run({ op: 'convolve', ...job }, [grey], { parts: { kernel } });
    await expect(withPart(utf8('[[1,2]]'))).rejects.toThrow(/kernel file.*even side/);
    await expect(withPart(Buffer.from('\uFEFF[[1]]', 'utf16le'))).rejects.toThrow(/save it as UTF-8/);
    await expect(withPart(utf8('[[1]]'), { kernel: 'box:3' })).rejects.toThrow(/give it once/);
  });
});

it('takes the result of an earlier step, and feeds a later one', async () => {
  const steps = [
    { op: 'convolve', kernel: [[0, 0, 2]], wrap: 'repeat' },
    { op: 'convolve', kernel: [[0, 0, 1]] },
    { op: 'mips' },
  ];
  const { texels, report } = await convolve({ op: 'pipeline', steps }, row([1, 2, 3, 4]));
  expect([texels(0).flat(), texels(1).flat()]).toEqual([
    [0, 8, 2, 4],
    [4, 3],
  ]);
  expect(report.figures.steps[0]).toEqual({ strategy: 'direct' });
});

it('refuses to move normals between unorm and snorm', async () => {
  const job = { op: 'convolve', kernel: 'box:3', role: 'normal', format: 'rg8snorm' };
  await expect(run(job, [pngOf(1, [[128, 128, 255, 255]])])).rejects.toThrow(/cannot recode normals/);
});
