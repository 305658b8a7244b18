import { describe, expect, it } from 'vitest';
import { srgbToLinear } from '../../../../oracle/srgb.ts';
import { imageFrom, randomBits, randomImage, texelsOf } from '../../../support/backends.ts';
import { BACKENDS, pngOf, useEngine } from '../../../support/engine.ts';
import { expectNear, expectPlainFigures, expectPlainLight, jsonOf, rawJob } from '../../../support/stats.ts';

const { run } = useEngine();
const LARGEST = 2 ** 128 - 2 ** 104;

describe.each(BACKENDS)('stats on %s', (backend) => {
  async function measure(images, options = {}) {
    const layers = [images].flat();
    const job = rawJob(layers[0], { backend, verify: true, ...options });
    const result = await run(
      job,
      layers.map(({ data }) => data),
    );
    expect(result.report.verify.status).toBe(backend === 'reference' ? 'not-independent' : 'pass');
    expect(result.report.figures).toEqual(jsonOf(result));
    return jsonOf(result);
  }

  async function expectPlain(image) {
    const [layer] = (await measure(image)).layers;
    expectPlainFigures(layer, texelsOf(image), image.width);
    return layer;
  }

  it('agrees with a plain pass over floats of every size, in several tiles', async () => {
    await expectPlain(randomBits('r32float', 131, 66));
  });

  it('keeps a small spread about a large mean, and gives a constant none', async () => {
    const spread = await expectPlain(
      imageFrom('r32float', 132, 66, (x, y) => [1e6 + ((x + y) % 2 ? 0.1 : -0.1)]),
    );
    expectNear(spread.variance[0], 0.125 ** 2, 1e-8);
    expectNear(spread.mean[0], 1e6, 1e-6);
    const constant = await expectPlain(imageFrom('r32float', 131, 3, () => [0.1]));
    expect(constant).toMatchObject({
      variance: [0],
      mean: [Math.fround(0.1)],
      minAt: [[0, 0]],
      maxAt: [[0, 0]],
    });
  });

  it('neither overflows nor loses denormals', async () => {
    const huge = await expectPlain(imageFrom('r32float', 128, 64, (x) => [x === 5 ? -LARGEST : LARGEST]));
    expectNear(huge.luminance.mean, (LARGEST * 126) / 128, LARGEST * 2 ** -15);
    const tiny = await expectPlain(imageFrom('r32float', 5, 1, (x) => [[3, -1, 7, -2, 0][x] * 2 ** -149]));
    expect(tiny.sum).toEqual([7 * 2 ** -149]);
  });

  it('finds the first of equal extremes in row order, across tiles', async () => {
    const marks = { '129,1': [0, 9], '2,2': [0, 9], '0,65': [0, 9] };
    const image = imageFrom('rg32uint', 130, 66, (x, y) => marks[`${x},${y}`] ?? [5, 5]);
    const [{ minAt, maxAt }] = (await measure(image, { bins: 0 })).layers;
    expect([minAt[0], maxAt[1]]).toEqual([
      [129, 1],
      [129, 1],
    ]);
  });

  it('is exact for 32-bit integers', async () => {
    const layer = await expectPlain(
      imageFrom('rg32uint', 130, 2, (x) => [2 ** 32 - 1 - (x % 2), 2 ** 32 - 1]),
    );
    expect(layer.sum).toEqual([260 * (2 ** 32 - 1) - 130, 260 * (2 ** 32 - 1)]);
    expect(layer.variance).toEqual([0.25, 0]);
    expect(layer).not.toHaveProperty('luminance');
  });

  it('gives null where nothing is finite', async () => {
    const image = imageFrom('r32float', 3, 1, (x) => [[NaN, Infinity, -Infinity][x]]);
    const none = [null];
    expect((await measure(image)).layers[0]).toMatchObject({
      min: none,
      max: none,
      sum: none,
      mean: none,
      variance: none,
      weightedMean: none,
      minAt: none,
      nan: [1],
      infinite: [2],
      nonFinite: [3],
      luminance: { min: null, mean: null, max: null, logAverage: null },
      exposure: null,
    });
    await expect(measure(image, { nonFinite: 'error' })).rejects.toThrow('1 NaN and 2 Inf');
  });

  it('weights colour by alpha, and measures coverage', async () => {
    const image = imageFrom('rgba32float', 4, 1, (x) => [x, 1, 0, [0, 0.25, 0.7, 1][x]]);
    const layerWith = async (options) => (await measure(image, options)).layers[0];
    const straight = await layerWith({ alphaCutoff: 0.7 });
    expect(straight.alphaCoverage).toBe(0.5);
    expectNear(straight.weightedMean[0], 4.65 / 1.95, 1e-5);
    expectNear((await layerWith({ inputAlpha: 'premultiplied' })).weightedMean[0], 6 / 1.95, 1e-5);
    expect((await layerWith({ alpha: 'independent' })).weightedMean).toEqual(straight.mean);
  });

  it('measures colour in linear light', async () => {
    const image = randomImage('rgba8unorm-srgb', 20, 9);
    const texels = texelsOf(image).map((codes) =>
      codes.map((code, c) => (c < 3 ? srgbToLinear(code / 255) : code / 255)),
    );
    const [layer] = (await measure(image, { role: 'color' })).layers;
    expectPlainFigures(layer, texels, 20);
    expectPlainLight(layer, texels);
  });

  it('weights a panorama by solid angle: the cap above 30° is a quarter of the sphere', async () => {
    const image = imageFrom('r32float', 8, 66, (_, y) => [y < 22 ? 16 : 1]);
    const [layer] = (await measure(image, { projection: 'equirect' })).layers;
    expectNear(layer.mean[0], 6, 1e-5);
    expectNear(layer.weightedMean[0], 4.75, 1e-4);
    expectNear(layer.luminance.logAverage, 2, 1e-4);
    expectNear(layer.exposure, 0.09, 1e-5);
  });

  it.each([4, 20])('weights a cube of side %i by solid angle, and totals its faces', async (side) => {
    const central = (at) => Math.abs(at + 0.5 - side / 2) < side / 4;
    const faces = [0, 1, 2, 3, 4, 5].map((face) =>
      imageFrom('r32float', side, side, (x, y) => [Number(face === 2 && central(x) && central(y))]),
    );
    const { layers, cubes } = await measure(faces, { cube: true, bins: 2 });
    // A square of half-side 1/2 at distance 1 subtends 4·asin(1/5).
    const share = Math.asin(1 / 5) / Math.PI;
    expectNear(layers[2].weightedMean[0], 6 * share, 1e-5);
    expectNear(cubes[0].weightedMean[0], share, 1e-6);
    expectNear(cubes[0].variance[0], 23 / 576, 1e-7);
    expect(cubes).toMatchObject([{ texels: 6 * side * side, maxAt: [[side / 4, side / 4, 2]] }]);
  });
});

describe('the options of stats', () => {
  const png = pngOf(2, [
    [0, 0, 0, 255],
    [255, 255, 255, 0],
  ]);
  const stats = (options, input = png) => run({ op: 'stats', backend: 'cpu', ...options }, [input]);

  it('measure a picture as stored, by default', async () => {
    const [layer] = jsonOf(await stats({ bins: '2' })).layers;
    expect(layer).toMatchObject({
      mean: [0.5, 0.5, 0.5, 0.5],
      weightedMean: [0, 0, 0, 0.5],
      alphaCoverage: 0.5,
    });
    expect(layer.histogram).toMatchObject({ edges: [0, 0.5, 1], below: [0, 0, 0, 0], above: [0, 0, 0, 0] });
    expect(layer).not.toHaveProperty('exposure');
  });

  it('bin floats by stops, unless a range is given', async () => {
    const image = imageFrom('r32float', 1, 1, () => [3]);
    const edgesWith = async (options) =>
      jsonOf(await stats(rawJob(image, options), image.data)).layers[0].histogram.edges;
    expect(await edgesWith({ bins: 4 })).toEqual([2 ** -16, 2 ** -8, 1, 256, 65536]);
    expect(await edgesWith({ bins: 2, histogramMax: 8 })).toEqual([0, 4, 8]);
  });

  it('choose a level of a KTX2 file', async () => {
    const chain = await run({ op: 'mips', backend: 'cpu' }, [png]);
    expect(jsonOf(await stats({ onlyLevel: 1 }, chain.bytes())).layers[0].texels).toBe(1);
  });

  it.each([
    [{ projection: 'cube' }, 'square faces'],
    [{ histogramMin: 2 }, 'from 2 to 1'],
    [{ histogramScale: 'log', histogramMin: 0 }, 'cannot start at 0'],
    [{ onlyLevel: 1 }, 'only level 0'],
  ])('refuse %o', (options, message) => expect(stats(options)).rejects.toThrow(message));

  it('warn where they have no effect', async () => {
    const { report } = await stats({ format: 'r8unorm', bins: 0, histogramMax: 3 });
    expect(report.warnings.map(({ message }) => message.split(':')[0])).toEqual([
      'histogramMax has no effect',
      'format has no effect',
    ]);
  });
});
