import { describe, expect, test } from 'vitest';
import { imageFrom } from '../../../support/backends.ts';
import { BACKENDS, pngOf, rawOf, useEngine } from '../../../support/engine.ts';

const kiln = useEngine();
const LIT = [4, 2, 1];
const STRAY = [0, 0, 900];
const isCovered = (x, y) => x >= 5 && x < 8 && y >= 5 && y < 8;
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

/** A chart of 3×3 in 16×16, with light around it that must not be used. */
const lightmap = (alphaAt) =>
  imageFrom('rgba32float', 16, 16, (x, y) => [...(isCovered(x, y) ? LIT : STRAY), alphaAt(x, y)]);
const WITH_ALPHA = lightmap((x, y) => Number(isCovered(x, y)));
const OPAQUE = lightmap(() => 1);
const maskOf = (texelOf, options) =>
  pngOf(
    16,
    times(256, (at) => texelOf(isCovered(at % 16, at >> 4))),
    options,
  );
const MASK = maskOf((covered) => [covered ? 255 : 0], { colorType: 'grey' });

async function make(job, image, mask?) {
  const [raw, bytes] = rawOf(image);
  const parts = mask && { mask };
  const result = await kiln.run({ op: 'pack', verify: true, ...raw, ...job }, [bytes], { parts });
  const read = await kiln.texture({ op: 'pack', format: 'rgba32float', role: 'data' }, result.bytes());
  const { report } = result;
  const warnings = report.warnings.map(({ code }) => code).filter((code) => code !== 'reference-backend');
  return { ...read, result, report, warnings };
}

const colors = (texels) => [...new Set(texels.map((texel) => texel.slice(0, 3).join()))];

describe.each(BACKENDS)('on %s', (backend) => {
  test.each([
    ['alpha', WITH_ALPHA, undefined],
    ['a mask', OPAQUE, MASK],
  ])('bleed fills every level of rgb9e5 with the light that %s covers', async (_, image, mask) => {
    const { texels, report, warnings } = await make({ backend, bleed: true, levels: 5 }, image, mask);
    expect([report.format, warnings]).toEqual(['rgb9e5ufloat', []]);
    expect(colors(times(5, (level) => texels(level)).flat())).toEqual([LIT.join()]);
  });

  test('a radius is in the texels of each level, and no level mixes in what lies beyond it', async () => {
    const { texels } = await make({ backend, bleedRadius: 1, levels: 5 }, WITH_ALPHA);
    const lit = (level) => texels(level).filter(([red]) => red === LIT[0]).length;
    // The chart is 3×3, then 2×2, then one texel, each with a rim that has no corners.
    expect(times(5, lit)).toEqual([9 + 12, 4 + 8, 1 + 4, 1 + 2, 1]);
    expect(colors(texels(0))).toEqual([STRAY.join(), LIT.join()]);
    expect(
      colors(times(5, (level) => texels(level)).flat()).filter((color) => !color.startsWith('0,0,')),
    ).toEqual([LIT.join()]);
  });

  test('a mask alone keeps uncovered light out of the smaller levels, and level 0 as it is', async () => {
    const { texels } = await make({ backend, levels: 5 }, OPAQUE, MASK);
    expect(colors(texels(0))).toEqual([STRAY.join(), LIT.join()]);
    expect(texels(4)).toEqual([[...LIT, 1]]);
  });

  test('maxLuminance keeps hue, and reports the energy that it took', async () => {
    const image = imageFrom('rgba32float', 4, 1, (x) => (x === 2 ? [400, 200, 100, 1] : [1, 1, 1, 1]));
    const job = { backend, maxLuminance: 10, format: 'rgba32float', levels: 3 };
    const { texels, report } = await make(job, image);
    const luminance = 0.2126 * 400 + 0.7152 * 200 + 0.0722 * 100;
    const dimmed = [400, 200, 100].map((value) => Math.fround((value * 10) / luminance));
    expect(texels(0).slice(1, 3)).toEqual([
      [1, 1, 1, 1],
      [...dimmed, 1],
    ]);
    expect(texels(2)[0][0]).toBeCloseTo((3 + dimmed[0]) / 4, 5);
    expect(report.figures).toMatchObject({
      fireflies: 1,
      energyRemoved: expect.closeTo((luminance - 10) / (luminance + 3), 12),
    });
  });
});

test('a smaller level weighs each texel by its coverage', async () => {
  const image = imageFrom('rgba32float', 4, 1, (x) => [[8, 99, 2, 2][x], 0, 0, [1, 0, 1, 1][x]]);
  const { texels } = await make({ bleed: true, levels: 3, format: 'r32float' }, image);
  expect(times(3, (level) => texels(level).map(([red]) => red))).toEqual([[8, 8, 2, 2], [8, 2], [4]]);
});

test('uncovered texels are no fireflies, and Inf is one', async () => {
  const { report } = await make({ maxLuminance: 3 }, OPAQUE, MASK);
  expect(report.figures).toMatchObject({ fireflies: 0, energyRemoved: 0 });
  const infinite = imageFrom('rgba32float', 1, 1, () => [Infinity, Infinity, Infinity, 1]);
  const { texels, warnings } = await make({ maxLuminance: 3 }, infinite);
  expect([texels(0), warnings]).toEqual([[[3, 3, 3, 1]], ['non-finite']]);
});

test('BC6H takes bled light, and has no alpha to drop', async () => {
  const { texels, warnings } = await make({ bleed: true, format: 'bc6h', levels: 3 }, WITH_ALPHA);
  expect(warnings).toEqual([]);
  expect(colors(times(3, (level) => texels(level)).flat())).toEqual([LIT.join()]);
});

describe('a premultiplied EXR', () => {
  const exr = async () => {
    const [raw, bytes] = rawOf(imageFrom('rgba32float', 4, 1, (x) => [...LIT, [0, 0.5, 1, 0][x]]));
    return (await kiln.run({ op: 'pack', format: 'rgba16float', container: 'exr', ...raw }, [bytes])).bytes();
  };

  test.each([
    ['mips', 'rgba16float'],
    ['pack', 'rgb9e5ufloat'],
  ])('is made straight and bled by %s into %s', async (op, format) => {
    const { texels, report, warnings, ktx } = await kiln.texture({ op, format, bleed: true }, await exr());
    expect([colors(texels(0)), warnings, ktx.dataFormatDescriptor[0].flags]).toEqual([[LIT.join()], [], 0]);
    expect(report.recipe).toBe(`texkiln.${op}/1+bleed-alpha/1`);
  });

  test('that is asked to stay so is told that bleed does nothing', async () => {
    const job = { op: 'mips', bleed: true, outputAlpha: 'same' };
    const { texels, report } = await kiln.texture(job, await exr());
    expect([texels(0)[0], report.recipe]).toEqual([[0, 0, 0, 0], 'texkiln.mips/1']);
    expect(report.warnings[0].message).toMatch(/^bleed has no effect: .*leave out outputAlpha/);
  });
});

test("beside a mask, the input's alpha is a value that is bled and averaged as colour is", async () => {
  const image = lightmap((x, y) => (isCovered(x, y) ? 0.25 : 0.75));
  const { texels } = await make({ op: 'mips', bleed: true }, image, MASK);
  expect([
    ...new Set(
      times(5, (level) => texels(level))
        .flat()
        .map(String),
    ),
  ]).toEqual([[...LIT, 0.25].join()]);
});

test('a mask may be white on a clear ground', async () => {
  const mask = maskOf((covered) => [255, 255, 255, covered ? 255 : 0]);
  expect(colors((await make({ bleed: true }, OPAQUE, mask)).texels(0))).toEqual([LIT.join()]);
});

test('an 8-bit lightmap keeps its covered codes, and has the same bytes on gpu and cpu', async () => {
  const input = pngOf(
    16,
    times(256, (at) => [at, 255 - at, at % 7]),
    { colorType: 'rgb' },
  );
  const parts = { mask: maskOf(() => [255], { colorType: 'grey' }) };
  const job = { op: 'mips', container: 'raw', bleedRadius: 2, verify: true };
  const [gpu, cpu] = await Promise.all(
    ['gpu', 'cpu'].map(async (backend) => (await kiln.run({ ...job, backend }, [input], { parts })).bytes()),
  );
  expect(gpu).toEqual(cpu);
  expect([...cpu.subarray(0, 1024)]).toEqual(times(256, (at) => [at, 255 - at, at % 7, 255]).flat());
  expect((await kiln.engine.plan(job, [input], { parts })).exact).toBe(true);
});

test('a normal map is bled into two channels', async () => {
  const input = pngOf(2, [
    [200, 128, 230, 255],
    [0, 0, 0, 0],
  ]);
  const job = { op: 'mips', role: 'normal', format: 'rg8unorm', bleed: true };
  expect((await kiln.texture(job, input)).texels(0)).toEqual(times(2, () => [200, 128]));
});

test("pack bleeds the levels that it keeps, each by the mask at that level's size", async () => {
  const [raw, bytes] = rawOf(OPAQUE);
  const chain = (await kiln.run({ op: 'mips', ...raw }, [bytes], { parts: { mask: MASK } })).bytes();
  const bled = await kiln.run({ op: 'pack', bleed: true, verify: true }, [chain], { parts: { mask: MASK } });
  const { texels } = await kiln.texture({ op: 'pack' }, bled.bytes());
  expect(colors(times(5, (level) => texels(level)).flat())).toEqual([LIT.join()]);
  await expect(
    kiln.run({ op: 'update', rect: '0,0', ...raw }, [bytes], { parts: { chain } }),
  ).rejects.toThrow('weighted by a mask');
});

test('a mask that is black or has no use, and bleed with nothing to say what is covered, are warned of', async () => {
  const black = maskOf(() => [0], { colorType: 'grey' });
  expect((await make({ levels: 2 }, OPAQUE, black)).warnings).toEqual(['empty-mask']);
  expect((await make({}, OPAQUE, MASK)).warnings).toEqual(['no-effect']);
  const { report } = await make(
    { bleed: true },
    imageFrom('rgb9e5ufloat', 1, 1, () => LIT),
  );
  expect(report.warnings[0].message).toMatch(/^bleed has no effect: .*give a mask/);
});

test.each([
  [{}, pngOf(1, [[0, 0, 0, 0]]), 'the mask is 1x1, and the input is 16x16'],
  [{ volume: true }, MASK, 'give a 2D input'],
  [{ role: 'normal', format: 'rg8unorm' }, MASK, 'move it into alpha'],
  [{ maxLuminance: 1, format: 'rgba16uint' }, undefined, 'maxLuminance dims light'],
  [{ maxLuminance: 0 }, undefined, 'maxLuminance cannot be 0'],
])('%j is refused', async (job, mask, message) => {
  await expect(make(job, OPAQUE, mask)).rejects.toThrow(message);
});
