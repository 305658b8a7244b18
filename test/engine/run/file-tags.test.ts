// What a file says of its alpha, range and colour reaches the result, its warnings and its recipe.

import { deflateSync } from 'node:zlib';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { CHROMATICITIES, SPACES } from '../../../core/color/space.ts';
import { writeProfile } from '../../../core/icc/writer.ts';
import { av1Items, encodeAvif, withNarrowStream } from '../../../fixtures/avif.ts';
import { encodeExr } from '../../../fixtures/exr.ts';
import { encodeRadiance } from '../../../fixtures/radiance.ts';
import { encodeTga } from '../../../fixtures/tga.ts';
import { encodeTiff } from '../../../fixtures/tiff.ts';
import { pngOf, useEngine } from '../../support/engine.ts';

const kiln = useEngine();
const near = (values) => values.map((value) => expect.closeTo(value, 3));

const STORED = [0.5, 0.25, 0.125, 1];
function exr(id, chromaticities?, names = ['R', 'G', 'B']) {
  const attributes = {
    ...(id && { colorInteropID: Buffer.from(id) }),
    ...(chromaticities && { chromaticities: Buffer.from(Float32Array.from(chromaticities).buffer) }),
  };
  const channels = Object.fromEntries(names.map((name, index) => [name, Float32Array.of(STORED[index])]));
  return encodeExr({ width: 1, height: 1, channels, attributes });
}

describe.each(['gpu', 'cpu'])('on %s', (backend) => {
  /** The texels of level 0, the warnings, and the recipe's suffixes. */
  async function outcome(job, input) {
    const { texels, warnings, report } = await kiln.texture({ op: 'mips', backend, ...job }, input);
    return [texels(0).flat(), warnings, report.recipe.split('+').slice(1)];
  }

  test("a mask in a TGA file's spare byte is kept by the remedy that the warning names", async () => {
    const data = [1, 2, 3, 0, 1, 2, 3, 9];
    const tga = encodeTga({ width: 2, height: 1, type: 2, bits: 32, descriptor: 0, attributesType: 0, data });
    const opaque = [3, 2, 1, 255, 3, 2, 1, 255];
    const kept = [[3, 2, 1, 0, 3, 2, 1, 9], [], ['tga-mask/1']];
    expect(await outcome({}, tga)).toEqual([opaque, ['alpha-ignored'], []]);
    expect(await outcome({ alpha: 'opaque' }, tga)).toEqual([opaque, [], []]);
    expect((await outcome({ op: 'hiz', depth: 'standard' }, tga))[1]).not.toContain('alpha-ignored');
    expect(await outcome({ inputAlpha: 'straight' }, tga)).toEqual(kept);
    expect(await outcome({ op: 'color', inputAlpha: 'straight' }, tga)).toEqual(kept);
    expect(await outcome({ op: 'pipeline', steps: [{ op: 'mips', inputAlpha: 'straight' }] }, tga)).toEqual(
      kept,
    );
  });

  test.each([
    ['lin_ap1_scene', [0.6867, 0.2188, 0.0999]],
    ['lin_ap0_scene', [0.9289, 0.1929, 0.1001]],
    ['lin_rec2020_scene', [0.6742, 0.2199, 0.1056]],
    ['lin_p3d65_scene', [0.5562, 0.2395, 0.1078]],
    ['lin_p3d65_display', [0.5562, 0.2395, 0.1078]],
    ['lin_adobergb_scene', [0.5996, 0.25, 0.1196]],
    ['srgb_rec709_scene', [0.214, 0.0509, 0.0143]],
    ['srgb_rec709_display', [0.214, 0.0509, 0.0143]],
    ['g22_rec709_scene', [0.2176, 0.0474, 0.0103]],
    ['g18_rec709_scene', [0.2872, 0.0825, 0.0237]],
    ['g24_rec709_display', [0.1895, 0.0359, 0.0068]],
    ['g22_adobergb_scene', [0.2856, 0.0474, 0.0087]],
    ['srgb_p3d65_scene', [0.2507, 0.044, 0.0076]],
  ])('an EXR file is converted from %s', async (id, rgb) => {
    for (const job of [{ op: 'color' }, { icc: 'convert' }])
      expect(await outcome(job, exr(id))).toEqual([near([...rgb, 1]), [], ['exr-interop-id/1']]);
  });

  test.each([
    [{}, 'lin_rec709_scene', [], []],
    [{}, 'lin_ap1_scene', [], ['exr-interop-id/1']],
    [{}, 'lin_ap0_scene', ['primaries-ignored'], ['exr-interop-id/1']],
    [{ role: 'data' }, 'lin_ap1_scene', [], []],
    [{ op: 'color', from: 'srgb-linear' }, 'lin_ap1_scene', [], []],
    [{}, 'srgb_rec709_scene', ['icc-ignored'], []],
    [{ icc: 'ignore' }, 'srgb_rec709_scene', [], []],
    [{ op: 'color' }, 'unknown', [], []],
    [{}, 'data', [], []],
    [{ icc: 'convert' }, 'data', [], []],
    [{ op: 'color' }, 'data', ['data-converted'], []],
    [{ op: 'color', from: 'srgb-linear' }, 'data', [], []],
    [{}, 'ocio:acescct_ap1_scene', ['space-ignored'], []],
    [{ icc: 'ignore' }, 'ocio:acescct_ap1_scene', [], []],
    [{ icc: 'convert' }, 'pq_rec2020_display', ['space-ignored'], []],
    [{ op: 'color' }, 'lin_ciexyzd65_scene', ['space-ignored'], []],
    [{ op: 'color', from: 'srgb-linear' }, 'studio:camera', [], []],
  ])('%j keeps the values of %s', async (job, id, warnings, revisions) => {
    expect(await outcome(job, exr(id))).toEqual([STORED, warnings, revisions]);
  });

  test('an interop id outranks chromaticities, and is revised only where they differ', async () => {
    const { acescg } = CHROMATICITIES;
    const color = (...file) => outcome({ op: 'color' }, exr(...file));
    const converted = await color(undefined, acescg);
    expect(await color('lin_ap1_scene', acescg)).toEqual(converted);
    expect(await color('studio:lin_render', acescg)).toEqual(converted);
    expect(await color('lin_rec709_scene', acescg)).toEqual([STORED, [], ['exr-interop-id/1']]);
    expect(await color('lin_ap1_scene', undefined, ['X', 'Y', 'Z'])).toEqual([STORED, [], []]);
    expect((await kiln.engine.inspect(exr('lin_ap1_scene'))).primaries).toBe('acescg');
  });

  const NARROW = { cICP: [1, 13, 0, 0] };
  const grey = (code, alpha = 255) => [code, code, code, alpha];

  test.each([
    ['grey', { colorType: 'grey' }, [[16], [235]], [...grey(0), ...grey(255)]],
    [
      'RGB',
      { colorType: 'rgb' },
      [
        [16, 235, 126],
        [3, 250, 17],
      ],
      [0, 255, 128, 255, 0, 255, 1, 255],
    ],
    ['RGBA', { interlaced: true }, [grey(16, 16), grey(235, 235)], [...grey(0, 16), ...grey(255, 235)]],
    [
      'grey and alpha',
      { colorType: 'grey-alpha' },
      [
        [16, 16],
        [235, 235],
      ],
      [...grey(0, 16), ...grey(255, 235)],
    ],
    [
      'a palette',
      {
        colorType: 'palette',
        depth: 1,
        chunks: { ...NARROW, PLTE: [16, 16, 16, 235, 235, 235], tRNS: [16] },
      },
      [[0], [1]],
      [...grey(0, 16), ...grey(255)],
    ],
  ])('a narrow-range PNG of %s warns, and is stretched on request', async (_, options, texels, full) => {
    const png = pngOf(2, texels, { chunks: NARROW, ...options });
    const [stored, ...notes] = await outcome({}, png);
    expect([stored[0], ...notes]).toEqual([16, ['icc-ignored'], []]);
    expect(await outcome({ icc: 'ignore' }, png)).toEqual([stored, [], []]);
    for (const job of [{ icc: 'convert' }, { op: 'color' }, { op: 'color', from: 'srgb' }])
      expect(await outcome(job, png)).toEqual([full, [], ['png-range/1']]);
  });

  test.each([false, true])(
    '16-bit narrow range runs from 4096 to 60160 (interlaced: %s)',
    async (interlaced) => {
      const color = (colorType, texels) =>
        outcome({ op: 'color' }, pngOf(2, texels, { chunks: NARROW, depth: 16, colorType, interlaced }));
      expect((await color('grey', [[4096], [60_160]]))[0]).toEqual([0, 65_535]);
      expect((await color('rgba', [grey(4096, 4096), grey(60_160, 9)]))[0]).toEqual([
        ...grey(0, 4096),
        ...grey(65_535, 9),
      ]);
    },
  );

  test('a full-range cICP chunk changes nothing, and outranks a profile', async () => {
    const iCCP = [65, 0, 0, ...deflateSync(writeProfile(SPACES['adobe-rgb'], false))];
    const texel = [200, 120, 16, 255];
    const png = (chunks) => pngOf(1, [texel], { chunks: { cICP: [1, 13, 0, 1], ...chunks } });
    expect(await outcome({ icc: 'convert' }, png({}))).toEqual([texel, [], []]);
    expect(await outcome({ icc: 'convert' }, png({ iCCP }))).toEqual([texel, [], ['png-cicp/1']]);
  });

  const tiff = (samples, tags) => encodeTiff({ width: 1, height: 1, samples, tags });

  test.each([
    [Uint8Array.of(16, 235, 89), [16, 235], [0, 255, 85, 255]],
    [Uint16Array.of(4096, 60_160, 22_784), [4096, 60_160], [0, 65_535, 21_845, 65_535]],
  ])("a TIFF's ReferenceBlackWhite warns, and is stretched on request: %o", async (samples, range, full) => {
    const file = tiff(samples, { 532: [...range, ...range, ...range] });
    expect(await outcome({ role: 'data' }, file)).toEqual([[...samples, full[3]], ['icc-ignored'], []]);
    expect(await outcome({ op: 'color' }, file)).toEqual([full, [], ['tiff-range/1']]);
  });

  test.each([
    { 532: [0, 255, 0, 255, 0, 255] },
    { 532: [0, 255, 128, 255, 128, 255] },
    { 318: [0.3127, 0.329], 319: CHROMATICITIES.bt709.slice(0, 6) },
    { 301: Array.from({ length: 256 }, (_, code) => 65_535 * (code / 255) ** 2.2) },
  ])('a TIFF whose fields mean sRGB is left alone (%#)', async (tags) => {
    const file = tiff(Uint8Array.of(200, 120, 60), tags);
    for (const job of [{}, { icc: 'convert' }])
      expect(await outcome(job, file)).toEqual([[200, 120, 60, 255], [], []]);
  });

  test.each([
    ['display-p3', { 319: CHROMATICITIES['display-p3'].slice(0, 6) }],
    ['srgb-linear', { 301: Array.from({ length: 256 }, (_, code) => 257 * code) }],
  ])("a TIFF's fields for %s warn, and are converted from", async (from, tags) => {
    const file = tiff(Uint8Array.of(200, 120, 60), tags);
    const [converted] = await outcome({ op: 'color', from }, file);
    expect(await outcome({}, file)).toEqual([[200, 120, 60, 255], ['icc-ignored'], []]);
    expect(await outcome({ icc: 'convert' }, file)).toEqual([converted, [], ['tiff-colorimetry/1']]);
  });

  test("a camera's Adobe RGB, which only its Exif data names, warns and is converted from", async () => {
    const plain = await sharp({ create: { width: 1, height: 1, channels: 3, background: '#c8783c' } })
      .jpeg()
      .toBuffer();
    const tagged = (space, index) => {
      const directories = [
        '4d4d002a 00000008',
        '0001 8769 0004 00000001 0000001a 00000000',
        `0002 a001 0003 00000001 ${space}0000 a005 0004 00000001 00000038 00000000`,
        `0001 0001 0002 00000004 ${Buffer.from(index).toString('hex')}00 00000000`,
      ];
      const exif = Buffer.from(`ffe1 0052 457869660000 ${directories.join('')}`.replaceAll(' ', ''), 'hex');
      return Buffer.concat([plain.subarray(0, 2), exif, plain.subarray(2)]);
    };
    const [[stored], [converted]] = [
      await outcome({}, plain),
      await outcome({ op: 'color', from: 'adobe-rgb' }, plain),
    ];
    expect(await outcome({}, tagged('ffff', 'R03'))).toEqual([stored, ['icc-ignored'], []]);
    expect(await outcome({ op: 'color' }, tagged('ffff', 'R03'))).toEqual([
      converted,
      [],
      ['jpeg-exif-space/1'],
    ]);
    for (const file of [tagged('0001', 'R03'), tagged('ffff', 'R98')])
      expect(await outcome({ op: 'color' }, file)).toEqual([stored, [], []]);
  });

  test('narrow grey AVIF and Radiance XYZE are right by default', async () => {
    const [, item] = await av1Items(2, [...grey(0, 16), ...grey(0, 235)]);
    const xyze = encodeRadiance('-Y 1 +X 1', [179, 179, 179, 136], ['FORMAT=32-bit_rle_xyze']);
    expect(await outcome({}, encodeAvif([withNarrowStream(item)]))).toEqual([
      [...grey(0), ...grey(255)],
      [],
      ['avif-range/1'],
    ]);
    expect(await outcome({}, xyze)).toEqual([grey(179, 1), ['xyz-converted'], ['radiance-white/1']]);
  });
});

test.each([
  [{}, 'lin_ap1_scene', ['primaries-ignored']],
  [{ role: 'data' }, 'lin_ap1_scene', []],
  [{}, 'lin_rec709_scene', []],
])('under %j, a later layer in %s gives %j', async (options, id, expected) => {
  const { warnings } = await kiln.engine.plan({ op: 'mips', array: true, ...options }, [
    exr(undefined),
    exr(id),
  ]);
  expect(warnings.map(({ code }) => code)).toEqual(expected);
});
