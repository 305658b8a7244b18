import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { noise } from '../../../fixtures/content.ts';
import { encodeTiff } from '../../../fixtures/tiff.ts';
import { CORPUS, hasCorpus } from '../../support/corpus.ts';
import { faultsUnderMutation } from '../mutations.ts';
import { readPicture } from '../read-picture.ts';

const FLOAT = { 339: [3] };
const ALPHA = { 338: [2] };
const ASSOCIATED = { 338: [1] };
const PALETTE = { 262: [3], 320: Array.from({ length: 768 }, (_, i) => ((i + (i >> 8)) & 255) * 257) };
const [u8, u16, f32] = [Uint8Array, Uint16Array, Float32Array].map(
  (Type) =>
    (...values: number[]) =>
      new Type(values),
);

test.each([
  ['8-bit grey', u8(9), {}, 'rgba8unorm', [9, 9, 9, 255]],
  ['8-bit grey, white is zero', u8(9), { 262: [0] }, 'rgba8unorm', [246, 246, 246, 255]],
  ['8-bit grey and alpha', u8(200, 50), ALPHA, 'rgba8unorm', [200, 200, 200, 50]],
  [
    'half grey and alpha',
    u16(0x3555, 0x3800),
    { 339: [3, 3], ...ALPHA },
    'rgba16float',
    [0x3555, 0x3555, 0x3555, 0x3800],
  ],
  ['8-bit RGBA', u8(1, 2, 3, 0), ALPHA, 'rgba8unorm', [1, 2, 3, 0]],
  ['an unnamed fourth channel', u8(1, 2, 3, 4), { 338: [0] }, 'rgba8unorm', [1, 2, 3, 4]],
  ['five channels', u8(1, 2, 3, 4, 5), { 338: [2, 0] }, 'rgba8unorm', [1, 2, 3, 4]],
  ['five 16-bit channels', u16(1, 2, 3, 4, 5), { 338: [2, 0] }, 'rgba16unorm', [1, 2, 3, 4]],
  ['CMYK and alpha', u8(0, 0, 0, 0, 9), { ...ALPHA, 262: [5] }, 'rgba8unorm', [255, 255, 255, 9]],
  ['a palette', u8(5), PALETTE, 'rgba8unorm', [5, 6, 7, 255]],
  ['a private tag', u8(1, 2, 3), { 65000: [1] }, 'rgba8unorm', [1, 2, 3, 255]],
  ['16-bit grey', u16(0x8001), {}, 'r16unorm', [0x8001]],
  ['16-bit grey and alpha', u16(0x8001, 3), ALPHA, 'rgba16unorm', [0x8001, 0x8001, 0x8001, 3]],
  ['16-bit RGB', u16(1, 0x8001, 65534), {}, 'rgba16unorm', [1, 0x8001, 65534, 65535]],
  ['float grey', f32(-1e6), FLOAT, 'r32float', [-1e6]],
  ['float grey and alpha', f32(300, 0.25), { ...FLOAT, ...ALPHA }, 'rgba32float', [300, 300, 300, 0.25]],
  ['float RGB', f32(-2, 1e6, Infinity), FLOAT, 'rgba32float', [-2, 1e6, Infinity, 1]],
  ['float RGBA', f32(NaN, 0.5, 4, 0), { ...FLOAT, ...ALPHA }, 'rgba32float', [NaN, 0.5, 4, 0]],
  ['half RGB', u16(1, 0xc000, 0x7bff), FLOAT, 'rgba16float', [1, 0xc000, 0x7bff, 0x3c00]],
] as const)('%s', async (_, samples, tags, format, expected) => {
  const { info, values } = await readPicture(encodeTiff({ width: 1, height: 1, samples, tags }));
  expect(info).toMatchObject({ fileType: 'tiff', format, premultiplied: false });
  expect(values()).toEqual(expected);
});

test.each([1, 4])('every half that is a number keeps its bits, in %i channels', async (channels) => {
  const numbers = Uint16Array.from({ length: 65536 }, (_, bits) => ((bits & 0x7fff) > 0x7c00 ? 0 : bits));
  const tags = { ...FLOAT, ...(channels === 4 && ALPHA) };
  for (let start = 0; start < numbers.length; start += 16384) {
    const samples = numbers.slice(start, start + 16384);
    const { values } = await readPicture(encodeTiff({ width: 128 / channels, height: 128, samples, tags }));
    expect(values().findIndex((bits, i) => bits !== samples[i])).toBe(-1);
  }
});

test.each([
  [u8(10, 20, 30, 40), {}],
  [u16(10, 20, 30, 0), {}],
  [f32(0.25, 0.5, 2, 0.5), FLOAT],
])('associated alpha stays premultiplied: %o', async (samples, tags) => {
  const file = encodeTiff({ width: 1, height: 1, samples, tags: { ...tags, ...ASSOCIATED } });
  const original = Buffer.from(file);
  const { info, values } = await readPicture(file);
  expect(info.premultiplied).toBe(true);
  expect(values()).toEqual([...samples]);
  expect(file).toEqual(original);
});

test.each([
  { compression: 'lzw' },
  { compression: 'deflate', tile: true },
  { compression: 'packbits', bigtiff: true },
])('saved with %j', async (options) => {
  const file = await sharp(noise(9, 7), { raw: { width: 9, height: 7, channels: 4 } })
    .tiff(options)
    .toBuffer();
  expect((await readPicture(file)).image.data).toEqual(noise(9, 7));
});

test.each([
  ['16-bit signed', new Int16Array([-5]), { 339: [2] }],
  ['32-bit unsigned', new Uint32Array([70_000]), {}],
  ['64-bit float', new Float64Array([0.1]), FLOAT],
  ['several extra channels', u8(200, 50, 7), { 262: [1], 338: [2, 0] }],
  ['4-bit samples in several channels', u8(0x5f), { ...ALPHA, 258: [4, 4], 277: [2] }],
  ['a predictor', u16(1), { ...FLOAT, 317: [3] }],
  ['inverted float', f32(1), { ...FLOAT, 262: [0] }],
  ['float CMYK', f32(0, 0, 0, 0), { ...FLOAT, 262: [5] }],
  ['CMYK with alpha', u16(0, 0, 0, 0, 9), { ...ALPHA, 262: [5] }],
  ['compression', u8(1), { 259: [50000] }],
  ['different depths', u8(1, 2), { 258: [5, 6, 5], 277: [3], 262: [2] }],
  ['inks', u8(1, 2, 3, 4), { 262: [5], 332: [2] }],
  ['inverted grey with associated alpha', u8(1, 2), { ...ASSOCIATED, 262: [0] }],
  ['16-bit YCbCr', u16(1, 2, 3), { 262: [6] }],
  ['camera raw', u8(1, 2, 3), { 254: [1], 330: [8] }],
  ['subsampled YCbCr in separate planes', u8(1, 2, 3), { 262: [6], 284: [2] }],
  ['tiled CMYK', u8(1, 2, 3, 4), { 262: [5], 284: [2], 322: [16] }],
  ['float planes with a predictor', u16(1, 2, 3), { ...FLOAT, 284: [2], 317: [3] }],
  ['predictor', u8(1), { 259: [8], 317: [34_892] }],
  ['tiles far larger', u8(1), { 322: [4096], 323: [4096], 324: [8], 325: [1] }],
  ['Lab', u8(1, 2, 3), { 262: [8] }],
])('%s is refused by name', async (name, samples, tags) => {
  await expect(readPicture(encodeTiff({ width: 1, height: 1, samples, tags }))).rejects.toMatchObject({
    code: 'unsupported-file',
    message: expect.stringContaining(name),
  });
});

test('a strip that reaches past the end is a broken file', async () => {
  const file = encodeTiff({ width: 32, height: 32, samples: noise(32, 32), tags: { ...ALPHA, 273: [2000] } });
  await expect(readPicture(file)).rejects.toMatchObject({ code: 'broken-file' });
});

test.each([false, true])('damaged LZW data is a broken file (tiled: %s)', async (tile) => {
  const source = sharp(noise(256, 256), { raw: { width: 256, height: 256, channels: 4 } });
  const file = await source.tiff({ compression: 'lzw', tile }).toBuffer();
  file.fill(255, 1000, 1060);
  await expect(readPicture(file)).rejects.toMatchObject({ code: 'broken-file' });
});

test('a fourth channel that ExtraSamples leaves out is alpha', async () => {
  const { values } = await readPicture(encodeTiff({ width: 1, height: 1, samples: u8(1, 2, 3, 4) }));
  expect(values()).toEqual([1, 2, 3, 4]);
});

const YCBCR = { 262: [6], 530: [1, 1] };
const texel = (samples, tags, options?) =>
  readPicture(encodeTiff({ width: 1, height: 1, samples, tags }), options);

describe.each(['strips', 'tiles'] as const)('separate planes in %s', (planes) => {
  const file = (Type, channels, tags) => {
    const samples = Type.from({ length: 256 * channels }, (_, i) => (i * 7 + (i >> 8) * 50) % 251);
    const interleaved = samples.map((_, i) => samples[(i % channels) * 256 + Math.floor(i / channels)]);
    const size = { width: 16, height: 16, tags };
    return [encodeTiff({ ...size, samples, planes }), encodeTiff({ ...size, samples: interleaved })];
  };

  test.each([
    ['8-bit RGB', Uint8Array, 3, {}, false],
    ['16-bit premultiplied RGBA', Uint16Array, 4, ASSOCIATED, false],
    ['float RGB', Float32Array, 3, FLOAT, false],
    ['half RGB', Uint16Array, 3, FLOAT, true],
    ['grey and alpha', Uint8Array, 2, ALPHA, true],
    ['inverted grey and alpha', Uint16Array, 2, { ...ALPHA, 262: [0] }, true],
    ['float grey and alpha', Float32Array, 2, { ...FLOAT, ...ALPHA }, true],
    ['alpha after a mask', Uint8Array, 5, { 338: [0, 2] }, false],
    ['YCbCr', Uint8Array, 3, YCBCR, false],
  ])('%s read as interleaved channels do', async (_, Type, channels, tags, revised) => {
    const [apart, together] = await Promise.all(
      file(Type, channels, tags).map((bytes) => readPicture(bytes)),
    );
    expect(apart.image).toEqual(together.image);
    expect(apart.info.premultiplied).toBe(together.info.premultiplied);
    expect(apart.info.revisions.includes('tiff-planes/1')).toBe(revised && planes === 'strips');
  });

  test('any mutation gives a texture or a TexkilnError', async () => {
    const [bytes] = file(Uint8Array, 2, ASSOCIATED);
    expect(await faultsUnderMutation(bytes, 600)).toEqual([]);
    await expect(
      readPicture(file(Uint8Array, 2, { [planes === 'tiles' ? 324 : 273]: [8, 600] })[0]),
    ).rejects.toMatchObject({ code: 'broken-file' });
  });
});

test.skipIf(!hasCorpus)("the corpus's tiled planes are read", async () => {
  const { info } = await readPicture(readFileSync(`${CORPUS}/other/tiff_tiled_planar_lzw.tiff`));
  expect(info).toMatchObject({ width: 278, height: 374, hasAlpha: false, warnings: [], revisions: [] });
});

test.each([
  [[0, 2], [1, 2, 3, 50], false, ['tiff-extra-samples/1']],
  [[0, 1], [1, 2, 3, 50], true, ['tiff-extra-samples/1']],
  [[2, 1], [1, 2, 3, 40], false, ['tiff-extra-samples/1']],
  [[1, 0, 0, 0], [1, 2, 3, 40], true, []],
])(
  'of the extra channels %j, the first alpha is read',
  async (extras, expected, premultiplied, revisions) => {
    const { info, values, warnings } = await texel(
      u8(1, 2, 3, ...extras.map((_, index) => 40 + 10 * index)),
      { 338: extras },
    );
    expect([values(), warnings]).toEqual([expected, ['channels-ignored']]);
    expect(info).toMatchObject({ premultiplied, revisions });
  },
);

test('channels that are left out count against the limit', async () => {
  const tags = { 256: [16_384], 257: [16_384], 277: [5000] };
  await expect(texel(u8(1, 2, 3), tags)).rejects.toMatchObject({ code: 'over-limit' });
});

test.each([
  [{}, ['alpha-guessed']],
  [{ inputAlpha: 'straight' }, []],
  [{ alpha: 'opaque' }, []],
  [{ role: 'data' }, []],
])('an extra channel that is not called alpha, under %j', async (options, codes) => {
  for (const samples of [u8(1, 2, 3, 4), u16(1, 4)]) {
    const { values, warnings, info } = await texel(samples, { 338: [0] }, options);
    expect([values()[3], warnings, info.revisions]).toEqual([4, codes, []]);
  }
});

test('associated alpha is divided out of ink', async () => {
  const straight = await texel(u8(0, 255, 255, 0, 51), { ...ALPHA, 262: [5] });
  const { info, values } = await texel(u8(0, 51, 51, 0, 51), { ...ASSOCIATED, 262: [5] });
  expect([values(), info.premultiplied, info.revisions]).toEqual([
    straight.values(),
    false,
    ['tiff-cmyk-alpha/1'],
  ]);
});

test.each([
  [u8(76, 85, 255), {}, [254, 0, 0]],
  [u8(235, 128, 128), { 532: [16, 235, 128, 240, 128, 240] }, [255, 255, 255]],
  [u8(54, 99, 255), { 529: [0.2126, 0.7152, 0.0722] }, [254, 0, 0]],
])('YCbCr %o with %j becomes RGB', async (samples, tags, rgb) => {
  const { info, values } = await texel(samples, { ...YCBCR, ...tags });
  expect([values(), info.revisions]).toEqual([[...rgb, 255], ['tiff-ycbcr/1']]);
});

test('slices after the first are warned of', async () => {
  expect((await texel(u8(1), { 32997: [2] })).warnings).toEqual(['frames-ignored']);
});
