import { expect, test } from 'vitest';
import { encodeDds, type DdsFields } from '../../../fixtures/dds.ts';
import { readPicture } from '../read-picture.ts';

const [RGB, RGBA, ALPHA, LUMINANCE, SIGNED, PALETTE] = [0x40, 0x41, 0x2, 0x2_0000, 0x8_0000, 0x20];
const [CUBE, VOLUME] = [0xfe00, 0x20_0000];
const texel = (fields: Partial<DdsFields>, data, options = {}) =>
  readPicture(encodeDds({ width: 1, height: 1, ...fields }, data), options);
const counting = (length) => Array.from({ length }, (_, index) => index);
const R8 = { dx10: [61, 3, 0, 1] };
/** Red and blue endpoints, rising, and the index 3 at the first texel. */
const CLEAR_BC1 = [31, 0, 0, 248, 3, 0, 0, 0];

test.each([
  ['A8R8G8B8', RGBA, [32, 0xff_0000, 0xff00, 0xff, 0xff00_0000], [1, 2, 3, 4], [3, 2, 1, 4]],
  ['A8B8G8R8', RGBA, [32, 0xff, 0xff00, 0xff_0000, 0xff00_0000], [1, 2, 3, 4], [1, 2, 3, 4]],
  ['X8R8G8B8', RGB, [32, 0xff_0000, 0xff00, 0xff, 0xff00_0000], [1, 2, 3, 4], [3, 2, 1, 255]],
  ['R8G8B8', RGB, [24, 0xff_0000, 0xff00, 0xff], [1, 2, 3], [3, 2, 1, 255]],
  ['B8G8R8', RGBA, [24, 0xff, 0xff00, 0xff_0000, 0xff00_0000], [1, 2, 3], [1, 2, 3, 255]],
  ['R5G6B5', RGB, [16, 0xf800, 0x7e0, 0x1f], [0x03, 0xfc], [255, 130, 24, 255]],
  ['A1R5G5B5', RGBA, [16, 0x7c00, 0x3e0, 0x1f, 0x8000], [0x1f, 0x40], [132, 0, 255, 0]],
  ['A4R4G4B4', RGBA, [16, 0xf00, 0xf0, 0xf, 0xf000], [0x34, 0x12], [34, 51, 68, 17]],
  ['R3G3B2', RGB, [8, 0xe0, 0x1c, 0x3], [0b111_001_10], [255, 36, 170, 255]],
  ['A8', ALPHA, [8, 0, 0, 0, 0xff], [7], [0, 0, 0, 7]],
  ['L8', LUMINANCE, [8, 0xff], [7], [7, 7, 7, 255]],
  ['L8', RGB, [8, 0xff, 0xff, 0xff], [7], [7, 7, 7, 255]],
  ['L8', LUMINANCE, [8, 0xff00_0000, 0xff00_0000, 0xff00_0000], [7], [7, 7, 7, 255]],
  ['A8L8', LUMINANCE + 1, [16, 0xff, 0, 0, 0xff00], [7, 9], [7, 7, 7, 9]],
  ['A8L8', LUMINANCE + 1, [16, 0xff, 0xff, 0xff, 0xff00_0000], [7, 9], [7, 7, 7, 9]],
  ['A8L8', LUMINANCE + 1, [8, 0xff, 0, 0, 0xff00], [7, 9], [7, 7, 7, 9]],
  ['A8L8', RGBA, [16, 0xff, 0, 0, 0xff00], [7, 9], [7, 7, 7, 9]],
  ['A4L4', LUMINANCE + 1, [8, 0xf, 0, 0, 0xf0], [0x12], [34, 34, 34, 17]],
])('%s, with the flags %i, is a picture', async (storedFormat, flags, masks, data, expected) => {
  const { info, values } = await texel({ flags, masks }, data);
  expect(info).toMatchObject({ storedFormat, hasAlpha: storedFormat.includes('A'), warnings: [] });
  expect(values()).toEqual(expected);
});

test.each([
  [{ flags: LUMINANCE, masks: [16, 0xffff] }, 'r16unorm', 2],
  [{ flags: RGB, masks: [8, 0xff] }, 'r8unorm', 1],
  [{ flags: RGB, masks: [32, 0xffff, 0xffff_0000] }, 'rg16unorm', 4],
  [{ flags: RGBA, masks: [32, 0x3ff, 0xf_fc00, 0x3ff0_0000, 0xc000_0000] }, 'rgb10a2unorm', 4],
  [{ flags: SIGNED, masks: [16, 0xff, 0xff00] }, 'rg8snorm', 2],
  [{ flags: SIGNED, masks: [32, 0xff, 0xff00, 0xff_0000, 0xff00_0000] }, 'rgba8snorm', 4],
  [{ fourCC: 36 }, 'rgba16unorm', 8],
  [{ fourCC: 111 }, 'r16float', 2],
  [{ fourCC: 113 }, 'rgba16float', 8],
  [{ fourCC: 116 }, 'rgba32float', 16],
  [{ dx10: [26, 3, 0, 1] }, 'rg11b10ufloat', 4],
  [{ dx10: [40, 3, 0, 1] }, 'r32float', 4],
  [{ dx10: [91, 3, 0, 1] }, 'bgra8unorm-srgb', 4],
])('%j is %s as it lies', async (fields, format, bytes) => {
  const { info, image } = await texel(fields, counting(bytes));
  expect(info).toMatchObject({ format, declaresFormat: true });
  expect([...image.data]).toEqual(counting(bytes));
});

test.each([
  [6, new Uint8Array(Float32Array.of(1.5, -2, 3).buffer), 'rgba32float', [1.5, -2, 3, 1]],
  [85, [0x1f, 0], 'rgba8unorm', [0, 0, 255, 255]],
  [93, [1, 2, 3, 4], 'rgba8unorm-srgb', [3, 2, 1, 255]],
  [191, [0x34, 0x12], 'rgba8unorm', [17, 34, 51, 68]],
])('DXGI format %i is unpacked', async (number, data, format, expected) => {
  const { info, values } = await texel({ dx10: [number, 3, 0, 1] }, data);
  expect([info.format, values()]).toEqual([format, expected]);
});

test.each([
  [{ fourCC: 'DXT1' }, { blocks: 'bc1-rgba-unorm', declaresFormat: false }],
  [{ fourCC: 'DXT2' }, { blocks: 'bc2-rgba-unorm', premultiplied: true }],
  [{ fourCC: 'DXT4' }, { blocks: 'bc3-rgba-unorm', premultiplied: true }],
  [{ fourCC: 'DXT5' }, { blocks: 'bc3-rgba-unorm', premultiplied: false }],
  [
    { fourCC: 'ATI2', masks: ['A2XY'] },
    { blocks: 'bc5-rg-unorm', declaresFormat: true },
  ],
  [{ fourCC: 'BC4S' }, { blocks: 'bc4-r-snorm', format: 'r8snorm' }],
  [{ dx10: [97, 3, 0, 1] }, { blocks: 'bc7-rgba-unorm', declaresFormat: false }],
  [{ dx10: [98, 3, 0, 1, 2] }, { blocks: 'bc7-rgba-unorm', declaresFormat: true, premultiplied: true }],
  [{ dx10: [96, 3, 0, 1, 2] }, { blocks: 'bc6h-rgb-float', hasAlpha: false, premultiplied: false }],
])('%j is %j', async (fields, expected) => {
  expect((await texel(fields, new Uint8Array(16))).info).toMatchObject({ ...expected, warnings: [] });
});

test("ASTC is read under NVIDIA's numbers", async () => {
  const flat = [0xfc, 0xfd, ...Array(6).fill(255), 0, 1, 0, 2, 0, 3, 0, 4];
  const { info, values } = await texel({ dx10: [151, 3, 0, 1] }, flat);
  expect([info.blocks, values()]).toEqual(['astc-6x6-unorm-srgb', [1, 2, 3, 4]]);
});

test("BC1's black is clear, unless the alpha mode is opaque", async () => {
  expect((await texel({ fourCC: 'DXT1' }, CLEAR_BC1)).values()).toEqual([0, 0, 0, 0]);
  expect((await texel({ dx10: [71, 3, 0, 1, 3] }, CLEAR_BC1)).values()).toEqual([0, 0, 0, 255]);
});

test('a count of levels that its flag does not announce holds only if the levels are there', async () => {
  const read = async (length) => {
    const file = encodeDds({ width: 2, height: 1, levels: 2, ...R8 }, counting(length));
    file.writeUInt32LE(0x1007, 8);
    return (await readPicture(file)).info.levelCount;
  };
  expect([await read(2), await read(3)]).toEqual([1, 2]);
});

test('a palette', async () => {
  const palette = (alpha) => [0, 0, 0, 0, 1, 2, 3, alpha, ...new Uint8Array(1016)];
  const read = async (bits, data) => (await texel({ flags: PALETTE, masks: [bits] }, data)).values();
  expect(await read(8, [...palette(4), 1])).toEqual([1, 2, 3, 4]);
  expect(await read(8, [...palette(0), 1])).toEqual([1, 2, 3, 255]);
  expect(await read(16, [...palette(4), 1, 9])).toEqual([1, 2, 3, 9]);
});

test.each([
  [
    'an array',
    { width: 2, levels: 2, dx10: [61, 3, 0, 2] },
    { layers: 2, array: true },
    [
      [
        [0, 1],
        [3, 4],
      ],
      [[2], [5]],
    ],
  ],
  ['a 1D texture', { width: 2, height: 0, dx10: [61, 2, 0, 0] }, { height: 1, array: false }, [[[0, 1]]]],
  [
    'a legacy cube',
    { caps2: CUBE, flags: RGB, masks: [8, 0xff] },
    { layers: 6, cube: true, array: false },
    [counting(6).map((face) => [face])],
  ],
  [
    'two cubes',
    { dx10: [61, 3, 4, 2] },
    { layers: 12, cube: true, array: true },
    [counting(12).map((face) => [face])],
  ],
  [
    'a cube that counts its faces as an array',
    { dx10: [61, 3, 4, 6] },
    { layers: 6, array: false },
    [counting(6).map((face) => [face])],
  ],
  [
    'a volume',
    { width: 2, depth: 5, levels: 3, dx10: [61, 4, 0, 1] },
    { depth: 5, layers: 1 },
    [counting(5).map((z) => [2 * z, 2 * z + 1]), [[10], [11]], [[12]]],
  ],
  ['a legacy volume', { depth: 2, caps2: VOLUME, flags: RGB, masks: [8, 0xff] }, { depth: 2 }, [[[0], [1]]]],
  [
    'rows that are padded to 4 bytes',
    { width: 3, height: 2, levels: 2, ...R8 },
    { width: 3 },
    [[[0, 1, 2, 4, 5, 6]], [[8]]],
    12,
  ],
  ['bytes after the last level', { width: 3, height: 2, ...R8 }, { width: 3 }, [[counting(6)]], 20],
])('%s', async (_, fields, shape, expected, length = expected.flat(2).length) => {
  const { info, images } = await texel(fields, counting(length));
  expect(info).toMatchObject(shape);
  expect(images.map((layers) => layers.map(({ data }) => [...data]))).toEqual(expected);
});

test.each([
  [{ fourCC: 'RXGB' }, 'swizzle-ignored', /swizzle=agb1/],
  [{ fourCC: 'DXT5', flags: 0x8000_0000 }, 'swizzle-ignored', /X in alpha/],
  [{ fourCC: 'DXT5', masks: ['xGBR'] }, 'swizzle-ignored', /colour channel in alpha/],
  [{ fourCC: 'DXT5', reserved: ['GIMP', '-DDS', 0, 'YCG2'] }, 'swizzle-ignored', /YCoCg/],
  [{ dx10: [99, 3, 0, 1, 4] }, 'alpha-guessed', /not transparency/],
])('%j gives the warning %s', async (fields, code, text) => {
  expect((await texel(fields, new Uint8Array(16))).info.warnings).toEqual([
    { code, message: expect.stringMatching(text) },
  ]);
});

test('10-bit masks are believed, with a warning that some writers swap them', async () => {
  const { info, values } = await texel(
    { flags: RGBA, masks: [32, 0x3ff0_0000, 0xf_fc00, 0x3ff, 0xc000_0000] },
    [1, 0, 0xf0, 0x7f],
  );
  expect(info).toMatchObject({
    storedFormat: 'A2R10G10B10',
    warnings: [{ code: 'swizzle-ignored', message: expect.stringContaining('swizzle=bgra') }],
  });
  expect(values()).toEqual([65_535, 0, 64, 21_845]);
});

test('a fourth channel that is not alpha needs no warning where the job settles it', async () => {
  for (const options of [{ alpha: 'independent' }, { role: 'data' }])
    expect((await texel({ dx10: [29, 3, 0, 1, 4] }, counting(4), options)).warnings).toEqual([]);
});

test.each([
  [{ fourCC: 'UYVY' }, 'unsupported-file', 'format code "UYVY"'],
  [{ dx10: [103, 3, 0, 1] }, 'unsupported-file', 'for video'],
  [{ dx10: [9, 3, 0, 1] }, 'unsupported-file', 'TYPELESS'],
  [{ flags: RGB, masks: [16, 0xff, 0xf0, 0xf] }, 'unsupported-file', 'masks ff, f0, f, 0'],
  [{ ...R8, caps2: 0x600, dx10: undefined, fourCC: 111 }, 'unsupported-file', 'lacks some of its faces'],
  [{ ...R8, width: 0 }, 'broken-file', 'size is 0x1'],
  [{ ...R8, levels: 2 }, 'broken-file', '2 levels, more than 1x1'],
  [{ ...R8, width: 64, levels: 2 }, 'broken-file', 'need 96 bytes, and it has 64'],
  [{ width: 2 ** 32 - 1, height: 2 ** 32 - 1, fourCC: 'DXT1' }, 'over-limit', 'width 4294967295'],
  [{ dx10: [61, 3, 0, 2 ** 32 - 1] }, 'broken-file', 'need 4294967295 bytes'],
  [{ depth: 2 ** 30, dx10: [61, 4, 0, 1] }, 'broken-file', 'need 1073741824 bytes'],
  [{ width: 2, dx10: [61, 3, 4, 1] }, 'broken-file', 'faces of 2x1'],
  [{ depth: 2, dx10: [61, 4, 0, 2] }, 'broken-file', 'a volume, and also'],
])('%j is refused as %s', async (fields, code, cause) => {
  await expect(texel(fields, counting(64))).rejects.toMatchObject({
    code,
    message: expect.stringContaining(cause),
  });
});
