import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { encodeTiff } from '../../../../fixtures/tiff.ts';
import { corpusFiles, hasCorpus } from '../../../support/corpus.ts';
import { BACKENDS, pngOf, useEngine } from '../../../support/engine.ts';

const kiln = useEngine();

const floatTiff = (width, texels) =>
  encodeTiff({
    width,
    height: texels.length / width,
    samples: Float32Array.from(texels.flat()),
    tags: { 339: texels[0].map(() => 3) },
  });
const grey = (value) => [value, value, value, 255];
const checker = pngOf(2, [0, 255, 255, 0].map(grey));
const yellowAndClear = pngOf(2, [
  [255, 255, 0, 255],
  [0, 0, 0, 0],
]);

describe.each(BACKENDS)('on %s', (backend) => {
  const mips = (job, input) => kiln.texture({ op: 'mips', backend, ...job }, input);

  test('a transparent texel leaves no dark fringe', async () => {
    const { texels, report } = await mips({}, yellowAndClear);
    expect(texels(1)).toEqual([[255, 255, 0, 128]]);
    expect(report.backend).toBe(backend);
    expect(report.verify.status).toBe(backend === 'reference' ? 'not-independent' : 'pass');
  });

  test('alpha can be one more channel, or ignored', async () => {
    expect((await mips({ alpha: 'independent' }, yellowAndClear)).texels(1)).toEqual([[188, 188, 0, 128]]);
    const opaque = await mips({ alpha: 'opaque' }, yellowAndClear);
    expect(opaque.texels(0)).toEqual([
      [255, 255, 0, 255],
      [0, 0, 0, 255],
    ]);
    expect(opaque.texels(1)).toEqual([[188, 188, 0, 255]]);
  });

  test('hidden colour is kept', async () => {
    const hidden = [200, 100, 50, 0];
    expect((await mips({}, pngOf(2, [hidden, hidden, hidden, hidden]))).texels(1)).toEqual([hidden]);
  });

  test('premultiplied input is not multiplied twice', async () => {
    const input = pngOf(2, [
      [255, 255, 255, 255],
      [0, 0, 0, 0],
    ]);
    const same = await mips({ inputAlpha: 'premultiplied' }, input);
    expect(same.texels(1)).toEqual([[188, 188, 188, 128]]);
    expect(same.ktx.dataFormatDescriptor[0].flags).toBe(1);
    const straight = await mips({ inputAlpha: 'premultiplied', outputAlpha: 'straight' }, input);
    expect(straight.texels(1)).toEqual([[255, 255, 255, 128]]);
    expect(straight.ktx.dataFormatDescriptor[0].flags).toBe(0);
  });

  test('output is premultiplied in linear light, after each level is made', async () => {
    const input = pngOf(2, [
      [255, 255, 0, 255],
      [90, 90, 90, 0],
    ]);
    const { texels, ktx } = await mips({ outputAlpha: 'premultiplied' }, input);
    expect(texels(0)).toEqual([
      [255, 255, 0, 255],
      [0, 0, 0, 0],
    ]);
    expect(texels(1)).toEqual([[188, 188, 0, 128]]);
    expect(ktx.dataFormatDescriptor[0].flags).toBe(1);
  });

  test('a checker is 188 as colour and 128 as data', async () => {
    const color = await mips({}, checker);
    expect([color.format, color.texels(1)]).toEqual(['rgba8unorm-srgb', [grey(188)]]);
    for (const job of [{ role: 'data' }, { format: 'R8G8B8A8_UNORM' }]) {
      const data = await mips(job, checker);
      expect([data.format, data.texels(1)]).toEqual(['rgba8unorm', [grey(128)]]);
    }
  });

  test('ties go to the even code, also in dark sRGB', async () => {
    const input = pngOf(2, [
      [0, 1, 2, 0],
      [1, 2, 3, 1],
    ]);
    for (const role of ['color', 'data']) {
      expect((await mips({ role, alpha: 'independent' }, input)).texels(1)).toEqual([[0, 2, 2, 0]]);
    }
  });

  test('data ignores an sRGB chunk', async () => {
    const input = pngOf(1, [[127, 127, 255]], { colorType: 'rgb', chunks: { sRGB: [0] } });
    expect((await mips({ role: 'data' }, input)).texels(0)).toEqual([[127, 127, 255, 255]]);
  });

  test.each([
    ['area', 85],
    ['box', 85],
    ['bilinear', 0],
    ['exact', 0],
    ['spd', 0],
  ])('oddSizes=%s halves [0, 0, 255] to %i', async (oddSizes, mean) => {
    expect((await mips({ role: 'data', oddSizes }, pngOf(3, [0, 0, 255].map(grey)))).texels(1)).toEqual([
      grey(mean),
    ]);
  });

  test('bilinear and spd differ in what they take of an odd size', async () => {
    const input = pngOf(5, [0, 40, 80, 120, 200].map(grey));
    expect((await mips({ role: 'data', oddSizes: 'bilinear' }, input)).texels(1)).toEqual(
      [30, 140].map(grey),
    );
    expect((await mips({ role: 'data', oddSizes: 'spd' }, input)).texels(1)).toEqual([20, 100].map(grey));
  });

  test('odd sizes keep the mean of floats', async () => {
    const { format, texels } = await mips({}, floatTiff(5, [[0], [0], [0], [0], [1]]));
    expect(format).toBe('r32float');
    expect(texels(1)).toEqual([[0], [expect.closeTo(0.4, 7)]]);
    expect(texels(2)).toEqual([[expect.closeTo(0.2, 7)]]);
  });

  test('16-bit grey keeps its precision and its one channel', async () => {
    const { format, texels } = await mips(
      {},
      pngOf(2, [[0x8000], [0x8002]], { colorType: 'grey', depth: 16 }),
    );
    expect([format, texels(0), texels(1)]).toEqual(['r16unorm', [[0x8000], [0x8002]], [[0x8001]]]);
  });

  test('16-bit colour becomes linear half floats, or 8-bit sRGB codes', async () => {
    const input = pngOf(1, [[65535, 188 * 257, 0, 32768]], { depth: 16 });
    const half = await mips({ role: 'color' }, input);
    expect([half.format, half.texels(0)]).toEqual(['rgba16float', [[1, 0.5029296875, 0, 0.5]]]);
    expect((await mips({ format: 'rgba8unorm-srgb' }, input)).texels(0)).toEqual([[255, 188, 0, 128]]);
  });

  test.each([
    ['rgba16unorm', [32768, 32768, 32768, 65535]],
    ['rgba16float', [0.5, 0.5, 0.5, 1]],
    ['rgba32float', [0.5, 0.5, 0.5, 1]],
  ])('8-bit input widens to %s', async (format, mean) => {
    expect((await mips({ format }, checker)).texels(1)).toEqual([mean]);
  });

  test('palette transparency and grey with alpha are kept', async () => {
    const chunks = { PLTE: [10, 20, 30, 40, 50, 60], tRNS: [0, 255] };
    const palette = await mips({}, pngOf(2, [[0], [1]], { colorType: 'palette', chunks }));
    expect(palette.texels(0)).toEqual([
      [10, 20, 30, 0],
      [40, 50, 60, 255],
    ]);
    expect((await mips({}, pngOf(1, [[200, 50]], { colorType: 'grey-alpha' }))).texels(0)).toEqual([
      [200, 200, 200, 50],
    ]);
  });

  test('the top row comes first', async () => {
    const { texels, ktx } = await mips(
      {},
      pngOf(1, [
        [255, 0, 0, 255],
        [0, 0, 255, 255],
      ]),
    );
    expect(texels(0)[0]).toEqual([255, 0, 0, 255]);
    expect(ktx.keyValue.KTXorientation).toBe('rd');
  });

  test('one RGB texel is RGBA with one level', async () => {
    const { format, ktx } = await mips({}, pngOf(1, [[1, 2, 3]], { colorType: 'rgb' }));
    expect([format, ktx.levelCount]).toEqual(['rgba8unorm-srgb', 1]);
  });

  describe('a value too large for half, and a NaN', () => {
    const input = floatTiff(2, [
      [1e5, 1, 1],
      [NaN, 1, 1],
      [1, 1, 1],
      [3, 1, 1],
    ]);

    test('are clamped, with counts', async () => {
      const { texels, report } = await mips({ format: 'rgba16float' }, input);
      expect(texels(0).map(([red]) => red)).toEqual([65504, 0, 1, 3]);
      expect(texels(1)).toEqual([[16376, 1, 1, 1]]);
      expect(report.warnings).toContainEqual({
        code: 'non-finite',
        message: expect.stringContaining('1 texel with NaN and 0 texels with Inf'),
      });
      expect(report.warnings).toContainEqual({
        code: 'clamped',
        message: expect.stringContaining('1 texel had a magnitude too large for rgba16float'),
      });
    });

    test('fail the job, or are kept, on request', async () => {
      await expect(mips({ nonFinite: 'error' }, input)).rejects.toMatchObject({ code: 'non-finite' });
      expect((await mips({ nonFinite: 'keep' }, input)).texels(1)).toEqual([[NaN, 1, 1, 1]]);
    });
  });

  test.skipIf(!hasCorpus)('EXIF orientation is not applied, and gives a warning', async () => {
    const file = readFileSync(corpusFiles('jpg').find((path) => path.endsWith('Portrait_6.jpg')));
    const { ktx, warnings } = await mips({ levels: 1, verify: false }, file);
    expect([ktx.pixelWidth, ktx.pixelHeight]).toEqual([1800, 1200]);
    expect(warnings).toContain('orientation-ignored');
  });
});

describe('output', () => {
  const input = pngOf(
    4,
    Array.from({ length: 8 }, (_, index) => grey(30 * index)),
  );

  test('raw levels come largest first, tightly packed', async () => {
    const { layer } = await kiln.texture({ op: 'mips' }, input);
    const raw = await kiln.run({ op: 'mips', container: 'raw' }, [input]);
    expect(Buffer.from(raw.bytes())).toEqual(Buffer.concat([0, 1, 2].map((level) => layer(level).data)));
    expect(raw.report.levels.map(({ offset, byteLength }) => [offset, byteLength])).toEqual([
      [0, 32],
      [32, 8],
      [40, 4],
    ]);
  });

  test('levels shortens the chain, and onlyLevel picks from it', async () => {
    const full = await kiln.texture({ op: 'mips' }, input);
    expect((await kiln.texture({ op: 'mips', levels: 2 }, input)).ktx.levelCount).toBe(2);
    const one = await kiln.texture({ op: 'mips', onlyLevel: 1 }, input);
    expect([one.ktx.levelCount, one.ktx.pixelWidth, one.texels(0)]).toEqual([1, 2, full.texels(1)]);
    await expect(kiln.run({ op: 'mips', levels: 4 }, [input])).rejects.toThrow(
      'more than the 3 that 4×2 has',
    );
    await expect(kiln.run({ op: 'mips', onlyLevel: 3 }, [input])).rejects.toThrow('use 0 to 2');
  });

  test('zstd supercompresses KTX2, and has no effect on raw', async () => {
    expect((await kiln.texture({ op: 'mips', zstd: 9 }, input)).ktx.supercompressionScheme).toBe(2);
    const raw = await kiln.run({ op: 'mips', zstd: 9, container: 'raw' }, [input]);
    expect(raw.report.warnings).toMatchObject([{ code: 'no-effect' }]);
  });

  test('the file holds the recipe, and nothing about how it was run', async () => {
    const gpu = await kiln.texture({ op: 'mips', backend: 'gpu' }, input);
    const cpu = await kiln.texture({ op: 'mips', backend: 'cpu', verify: false, oddSizes: 'area' }, input);
    expect(gpu.result.bytes()).toEqual(cpu.result.bytes());
    expect(await gpu.result.key()).toBe(await cpu.result.key());
    expect(await gpu.result.key()).not.toBe(await (await kiln.run({ op: 'mips', levels: 2 }, [input])).key());
    const recipe = Buffer.from(gpu.ktx.keyValue['texkiln.recipe']).toString().replace(/\0$/, '');
    expect(JSON.parse(recipe)).toEqual({ id: 'texkiln.mips/1', options: gpu.report.options });
  });
});

describe('a doubtful role', () => {
  const warningsOf = async (job, input) => (await kiln.texture({ op: 'mips', ...job }, input)).warnings;
  const normals = pngOf(2, [
    [128, 128, 255, 255],
    [140, 120, 253, 255],
  ]);

  test('is a warning, from content or from the name, unless the job gives it', async () => {
    expect(await warningsOf({}, normals)).toEqual(['role-guessed']);
    expect(await warningsOf({}, { name: 'art/Oak_Roughness_1k.png', bytes: checker })).toEqual([
      'role-guessed',
    ]);
    expect(await warningsOf({}, pngOf(1, [[60000, 20000, 9000, 65535]], { depth: 16 }))).toEqual([
      'role-guessed',
    ]);
    expect(await warningsOf({}, { name: 'normal/metal_plate_diffuse.png', bytes: checker })).toEqual([]);
    expect(await warningsOf({ role: 'color' }, normals)).toEqual([]);
  });

  test('fails a strict job', async () => {
    await expect(warningsOf({ strict: true }, normals)).rejects.toMatchObject({ code: 'strict-warning' });
  });

  test('is a warning when the format disagrees with it', async () => {
    expect(await warningsOf({ role: 'color', format: 'rgba8unorm' }, checker)).toEqual(['linear-colour']);
    expect(await warningsOf({ role: 'data', format: 'rgba8unorm-srgb' }, checker)).toEqual(['encoded-data']);
  });
});
