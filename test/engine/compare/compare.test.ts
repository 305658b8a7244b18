import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { noise } from '../../../fixtures/content.ts';
import { encodeDds } from '../../../fixtures/dds.ts';
import { encodePng } from '../../../fixtures/png.ts';
import { imageFrom } from '../../support/backends.ts';
import { pngOf, rawOf, useEngine } from '../../support/engine.ts';

const suite = useEngine();
const compare = (a, b, options = {}) => suite.engine.compare(options, [a, b]);
const make = async (job, ...inputs) =>
  (await suite.run({ op: 'mips', backend: 'cpu', ...job }, inputs)).bytes();
const grey = (width, height, valueAt) =>
  encodePng({
    width,
    height,
    colorType: 'grey',
    samples: Array.from({ length: width * height }, (_, at) => valueAt(at % width, Math.floor(at / width))),
  });
const floats = (options, ...texels) => {
  const [layout, data] = rawOf(imageFrom('rgba32float', texels.length, 1, (x) => texels[x]));
  return make({ ...layout, levels: 1, nonFinite: 'keep', ...options }, data);
};
const NOISE = encodePng({ width: 32, height: 32, samples: [...noise(32, 32, 1)] });

describe('SSIM', () => {
  const [C1, C2] = [2.55 ** 2, 7.65 ** 2];
  /** The centre of the window: 1 / (1 + 2 (0.800737 + 0.411112 + 0.135335 + 0.028566 + 0.003866))². */
  const CENTRE = 0.0707622;

  test('of two flat images is their luminance term', async () => {
    const { ssim, psnr, maxError } = await compare(
      grey(20, 13, () => 100),
      grey(20, 13, () => 110),
    );
    expect(ssim).toBeCloseTo((2 * 100 * 110 + C1) / (100 ** 2 + 110 ** 2 + C1), 10);
    expect([psnr, maxError]).toEqual([expect.closeTo(20 * Math.log10(25.5), 10), 10]);
  });

  test('of one window with one raised texel has its mean and variance by the Gaussian weight', async () => {
    const { ssim } = await compare(
      grey(11, 11, () => 100),
      grey(11, 11, (x, y) => (x === 5 && y === 5 ? 200 : 100)),
    );
    const [mean, variance] = [100 + 100 * CENTRE, 100 ** 2 * CENTRE * (1 - CENTRE)];
    expect(ssim).toBeCloseTo(((200 * mean + C1) / (100 ** 2 + mean ** 2 + C1)) * (C2 / (variance + C2)), 6);
  });

  test('of a checker and its negative is near −1, and half the contrast gives ⅘', async () => {
    const checker = (low, high) => grey(16, 16, (x, y) => ((x + y) % 2 ? low : high));
    expect((await compare(checker(0, 200), checker(200, 0))).ssim).toBeCloseTo((C2 - 2e4) / (C2 + 2e4), 6);
    expect((await compare(checker(0, 200), checker(50, 150))).ssim).toBeCloseTo((1e4 + C2) / (12500 + C2), 6);
  });

  test('of two texels weighs them equally', async () => {
    const { ssim } = await compare(
      grey(2, 1, (x) => 200 * x),
      grey(2, 1, () => 100),
    );
    expect(ssim).toBeCloseTo(C2 / (1e4 + C2), 10);
  });

  test('counts each window once across strips: a texel costs the same anywhere inside', async () => {
    const flat = grey(6000, 70, () => 100);
    const at = async (row) =>
      compare(
        flat,
        grey(6000, 70, (x, y) => (x === 20 && y === row ? 200 : 100)),
      );
    const [inside, onSeam] = [await at(20), await at(50)];
    expect(1 - inside.ssim).toBeGreaterThan(1e-5);
    expect([onSeam.ssim, onSeam.psnr]).toEqual([expect.closeTo(inside.ssim, 10), inside.psnr]);
  });
});

test.each([
  {},
  { flipY: true },
  { role: 'data' },
  { format: 'bgra8unorm-srgb', zstd: 3 },
  { role: 'data', format: 'rgba16unorm' },
])('a picture equals its own level 0 made with %j', async (options) => {
  const report = await compare(NOISE, await make({ levels: 1, ...options }, NOISE), {
    maxError: 0,
    minSsim: 1,
    minPsnr: 200,
  });
  expect(report).toMatchObject({
    status: 'pass',
    psnr: null,
    ssim: 1,
    maxError: 0,
    unit: 'codes',
    warnings: [],
  });
  expect(Object.keys(report.channels)).toEqual(['r', 'g', 'b', 'a']);
});

test.each([
  { format: 'rgba32float' },
  { format: 'rgba16unorm', role: 'color' },
  { format: 'rgba16unorm', role: 'color', container: 'dds' },
  { container: 'exr' },
  { outputAlpha: 'premultiplied' },
])('colour meets linear light and premultiplied alpha within its rounding: %j', async (options) => {
  const { maxError, unit } = await compare(await make({ levels: 1, ...options }, NOISE), NOISE);
  expect([maxError <= 0.51, unit]).toEqual([true, 'codes']);
});

test.each([{ format: 'bc7' }, { format: 'bc3', container: 'dds' }, { encode: 'uastc' }])(
  'a file of %j has the PSNR that its encoder reported',
  async (options) => {
    const result = await suite.run({ op: 'mips', backend: 'cpu', levels: 1, ...options }, [NOISE]);
    expect((await compare(NOISE, result.bytes())).psnr).toBeCloseTo(result.report.figures.psnr, 2);
  },
);

test('figures are by channel, and opaque alpha does not count', async () => {
  const report = await compare(
    pngOf(2, [
      [0, 0, 0, 255],
      [9, 9, 9, 255],
    ]),
    pngOf(2, [
      [0, 0, 0, 255],
      [9, 12, 5, 255],
    ]),
  );
  const psnr = (meanSquare) => expect.closeTo(10 * Math.log10(255 ** 2 / meanSquare), 10);
  expect(report).toMatchObject({ psnr: psnr(25 / 6), maxError: 4 });
  expect(report.channels).toEqual({
    r: { psnr: null, ssim: 1, maxError: 0 },
    g: { psnr: psnr(4.5), ssim: expect.any(Number), maxError: 3 },
    b: { psnr: psnr(8), ssim: expect.any(Number), maxError: 4 },
  });
});

test('HDR is measured in stops, so a doubling costs the same when dark and when bright', async () => {
  for (const light of [0.25, 4000]) {
    const [a, b] = [
      await floats({}, [light, light, light, 1]),
      await floats({}, [2 * light, 2 * light, 2 * light, 1]),
    ];
    expect(await compare(a, b)).toMatchObject({
      unit: 'stops',
      maxError: expect.closeTo(1, 3),
      psnr: expect.closeTo(20 * Math.log10(30), 2),
    });
    expect(await compare(a, b, { role: 'data' })).toMatchObject({ unit: 'values', maxError: light });
  }
});

test('a Hi-Z is data', async () => {
  const pyramid = await make({ op: 'hiz', depth: 'standard' }, NOISE);
  expect(await compare(pyramid, pyramid)).toMatchObject({ role: 'data', unit: 'values' });
});

test.each([
  [{ role: 'normal', format: 'bc5s' }, 'degrees'],
  [{ role: 'normal', format: 'rgba16float', normalRange: 'signed' }, 'degrees'],
  [{ role: 'data', format: 'rgba16float' }, 'codes'],
  [{ op: 'hiz', depth: 'standard' }, 'codes'],
  [{ op: 'pipeline', steps: [{ op: 'mips', role: 'normal', format: 'bc5s' }] }, 'degrees'],
])('our DDS file of %j is measured as its KTX2 file is', async (job, unit) => {
  const [ktx2, dds] = await Promise.all(
    ['ktx2', 'dds'].map(async (container) => compare(NOISE, await make({ ...job, container }, NOISE))),
  );
  expect(dds).toEqual({ ...ktx2, unit });
});

test("another program's signed file beside an unsigned one leaves the role in doubt", async () => {
  const signed = encodeDds({ width: 1, height: 1, dx10: [31, 3, 0, 1] }, [0, 0, 127, 127]);
  const picture = pngOf(1, [[128, 128, 255, 255]]);
  expect((await compare(picture, signed)).warnings).toMatchObject([{ code: 'role-guessed' }]);
  const { maxError, warnings } = await compare(picture, signed, { role: 'normal' });
  expect([maxError, warnings]).toEqual([
    expect.closeTo((180 / Math.PI) * Math.atan(Math.SQRT2 / 255), 8),
    [],
  ]);
});

test('NaN fails a threshold unless both have it', async () => {
  const [nan, zero] = [await floats({}, [NaN, 1, Infinity, 1]), await floats({}, [0, 1, Infinity, 1])];
  expect(await compare(nan, nan, { maxError: 0 })).toMatchObject({ status: 'pass', nonFinite: 0 });
  expect(await compare(nan, zero, { maxError: 0 })).toMatchObject({
    status: 'fail',
    nonFinite: 1,
    warnings: [{ code: 'non-finite' }],
  });
});

test('normals are measured as angles, in whatever range and channels they are stored', async () => {
  const signed = { role: 'normal', normalRange: 'signed' };
  const up = await floats(signed, [0, 0, 1, 1], [0, 0, 1, 1]);
  const tilted = await floats({ ...signed, format: 'rg32float' }, [0.5, 0, 0.866, 1], [0, 0, 1, 1]);
  expect(await compare(up, tilted, { maxError: 29 })).toMatchObject({
    status: 'fail',
    unit: 'degrees',
    maxError: expect.closeTo(30, 6),
    meanAngleError: expect.closeTo(15, 6),
  });
  // Code 128 is 1/255 from zero, on two axes.
  const picture = pngOf(2, [
    [128, 128, 255, 255],
    [128, 128, 255, 255],
  ]);
  expect((await compare(up, picture)).maxError).toBeCloseTo((180 / Math.PI) * Math.atan(Math.SQRT2 / 255), 8);
});

test('each level is judged, but a small one only by maxError', async () => {
  const [a, b] = [await make({}, NOISE), await make({ filter: 'kaiser' }, NOISE)];
  const { levels, failures } = await compare(a, b, { minPsnr: 100, minSsim: 0.9999, maxError: 0 });
  expect(levels.map(({ level, width }) => [level, width])).toEqual(
    [0, 1, 2, 3, 4, 5].map((level) => [level, 32 >> level]),
  );
  const failed = (check) => failures.filter((failure) => failure.check === check).map(({ level }) => level);
  expect([failed('minPsnr'), failed('minSsim'), failed('maxError').slice(0, 3)]).toEqual([
    [1],
    [1],
    [1, 2, 3],
  ]);
  expect((await compare(NOISE, a)).warnings).toMatchObject([{ code: 'levels-ignored' }]);
  const third = await make({ onlyLevel: 2, container: 'png' }, NOISE);
  expect(await compare(a, third, { onlyLevel: 2 })).toMatchObject({
    maxError: 0,
    levels: [{ level: 2, width: 8 }],
  });
});

test('the difference image is of the slice with the largest error', async () => {
  const volume = (...slices) =>
    make({ volume: true, levels: 1 }, ...slices.map((row) => grey(3, 1, (x) => row[x])));
  const { difference, levels } = await compare(
    await volume([0, 0, 0], [0, 0, 0]),
    await volume([5, 0, 0], [0, 1, 234]),
    { difference: true },
  );
  expect([levels[0].depth, difference]).toMatchObject([2, { level: 0, layer: 1, maxError: 234 }]);
  expect([...(await sharp(difference.png).raw().toBuffer())]).toEqual([0, 0, 0, 66, 0, 0, 255, 255, 255]);
});

test('a raw dump is compared with a picture, on the channels that both have', async () => {
  const report = await compare(
    Uint8Array.of(7, 9),
    grey(2, 1, () => 7),
    { rawFormat: 'r8unorm', rawWidth: 2, rawHeight: 1 },
  );
  expect(report).toMatchObject({ maxError: 2, warnings: [{ code: 'channels-ignored' }] });
});

test.each([
  [{}, [NOISE, grey(2, 1, () => 0)], 'input 1 is 32×32 and input 2 is 2×1'],
  [{}, [NOISE], 'two inputs'],
  [
    {},
    [NOISE, { name: 'notes.txt', bytes: Buffer.from('no picture') }],
    'notes.txt: the input is not an image',
  ],
  [{ minPsrn: 3 }, [NOISE, NOISE], 'minPsnr'],
  [{ onlyLevel: 1 }, [NOISE, NOISE], 'past the last level'],
  [{ differenceLevel: 1 }, [NOISE, NOISE], 'is not compared'],
])('%j is refused: %#', async (options, inputs, message) => {
  await expect(suite.engine.compare(options, inputs)).rejects.toThrow(message);
});
