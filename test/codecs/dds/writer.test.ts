import { expect, test } from 'vitest';
import { writeDds } from '../../../codecs/dds/writer.ts';
import { CONTAINERS } from '../../../core/containers.ts';
import { FORMATS } from '../../../core/formats.ts';
import { noiseTexture } from '../../../fixtures/texture.ts';
import { readStored } from '../read-picture.ts';

const fileOf = async (header) => Buffer.concat((await writeDds(noiseTexture(header))).pieces);
const SHAPES = [
  { levelCount: 3 },
  { layers: 2, array: true, levelCount: 2 },
  { layers: 6, cube: true, height: 5, levelCount: 2 },
  { layers: 12, cube: true, array: true, height: 5 },
  { depth: 5, levelCount: 3 },
];

test.each([
  ...CONTAINERS.dds.formats!.map((format) => ({ format })),
  ...['rgba8unorm-srgb', 'rgba16float', 'bc1-rgba-unorm', 'bc3-rgba-unorm-srgb'].map((format) => ({
    format,
    premultiplied: true,
  })),
  { primaries: 'display-p3' },
  { primaries: 'unspecified' },
])('%j comes back as written, in every shape', async (header: any) => {
  for (const shape of SHAPES) {
    const { images, format, ...texture } = noiseTexture({ ...header, ...shape });
    const { info, stored } = await readStored(await fileOf({ ...header, ...shape }));
    expect(info).toMatchObject({
      ...texture,
      format: FORMATS[format].texels,
      declaresFormat: true,
      warnings: [],
    });
    expect(stored).toEqual(images);
  }
});

test.each([
  [{ format: 'bc1-rgb-unorm-srgb' }, 'DXT1'],
  [{ format: 'bc1-rgba-unorm', premultiplied: true }, 'DXT1'],
  [{ format: 'bc3-rgba-unorm-srgb', layers: 6, cube: true }, 'DXT5'],
  [{ format: 'bc3-rgba-unorm', premultiplied: true }, 'DXT4'],
  [{ format: 'bc4-r-unorm', depth: 2 }, 'ATI1'],
  [{ format: 'bc5-rg-unorm' }, 'ATI2'],
  [{ format: 'rgba16float' }, 'q\0\0\0'],
  [{ format: 'rgba8unorm-srgb' }, '\0\0\0\0'],
  [{ format: 'bc7-rgba-unorm' }, 'DX10'],
  [{ format: 'bc1-rgba-unorm', layers: 2 }, 'DX10'],
  [{ format: 'rgba16float', premultiplied: true }, 'DX10'],
])('%j has the code %j', async (header, code) => {
  expect((await fileOf(header)).toString('latin1', 84, 88)).toBe(code);
});

// Microsoft's DXGI_FORMAT, in runs of consecutive numbers. An underscore is a format that is not ours.
test.each([
  [2, 'rgba32float rgba32uint rgba32sint'],
  [10, 'rgba16float rgba16unorm rgba16uint rgba16snorm rgba16sint _ rg32float rg32uint rg32sint'],
  [24, 'rgb10a2unorm rgb10a2uint rg11b10ufloat _ rgba8unorm rgba8unorm-srgb rgba8uint rgba8snorm rgba8sint'],
  [34, 'rg16float rg16unorm rg16uint rg16snorm rg16sint _ _ r32float r32uint r32sint'],
  [49, 'rg8unorm rg8uint rg8snorm rg8sint _ r16float _ r16unorm r16uint r16snorm r16sint'],
  [61, 'r8unorm r8uint r8snorm r8sint _ _ rgb9e5ufloat'],
  [80, 'bc4-r-unorm bc4-r-snorm _ bc5-rg-unorm bc5-rg-snorm _ _ bgra8unorm _ _ _ bgra8unorm-srgb'],
  [95, 'bc6h-rgb-ufloat bc6h-rgb-float _ bc7-rgba-unorm bc7-rgba-unorm-srgb'],
])('the DXGI formats from %i on are %s', async (first, names) => {
  for (const [index, format] of names.split(' ').entries()) {
    if (format === '_') continue;
    expect((await fileOf({ format, layers: 2 })).readUInt32LE(128), format).toBe(first + index);
  }
});

// DDS_PIXELFORMAT from dwFlags on, with D3DFORMAT's numbers and DirectXTex's masks.
test.each([
  ['rgba16unorm', [0x4, 36, 0, 0, 0, 0, 0]],
  ['rgba16snorm', [0x4, 110, 0, 0, 0, 0, 0]],
  ['r16float', [0x4, 111, 0, 0, 0, 0, 0]],
  ['rg16float', [0x4, 112, 0, 0, 0, 0, 0]],
  ['rgba16float', [0x4, 113, 0, 0, 0, 0, 0]],
  ['r32float', [0x4, 114, 0, 0, 0, 0, 0]],
  ['rg32float', [0x4, 115, 0, 0, 0, 0, 0]],
  ['rgba32float', [0x4, 116, 0, 0, 0, 0, 0]],
  ['r16unorm', [0x2_0000, 0, 16, 0xffff, 0, 0, 0]],
  ['rg8snorm', [0x8_0000, 0, 16, 0xff, 0xff00, 0, 0]],
  ['rgba8snorm', [0x8_0000, 0, 32, 0xff, 0xff00, 0xff_0000, 0xff00_0000]],
  ['rg16snorm', [0x8_0000, 0, 32, 0xffff, 0xffff_0000, 0, 0]],
])('%s has the legacy pixel format %j, and the pitch of a row', async (format, words) => {
  const file = await fileOf({ format, width: 3 });
  expect(words.map((_, index) => file.readUInt32LE(80 + 4 * index))).toEqual(words);
  expect([file.readUInt32LE(8) & 0x8_0008, file.readUInt32LE(20)]).toEqual([0x8, 3 * FORMATS[format].bytes]);
});

test('a DX10 header has the format, the dimension, the cube flag, the count of cubes and the alpha mode', async () => {
  const file = await fileOf({
    format: 'bc7-rgba-unorm-srgb',
    height: 5,
    layers: 12,
    cube: true,
    premultiplied: true,
  });
  expect([128, 132, 136, 140, 144].map((at) => file.readUInt32LE(at))).toEqual([99, 3, 4, 2, 2]);
});

test("a level's offset is that of its first layer", async () => {
  const { levels } = await writeDds(
    noiseTexture({ format: 'r8unorm', layers: 6, cube: true, width: 2, height: 2, levelCount: 2 }),
  );
  expect(levels).toMatchObject([
    { offset: 128, byteLength: 24 },
    { offset: 132, byteLength: 6 },
  ]);
});

test('our mark counts for nothing once another program has changed the format', async () => {
  const file = await fileOf({ format: 'bc3-rgba-unorm-srgb' });
  file.write('DXT3', 84);
  expect((await readStored(file)).info).toMatchObject({ blocks: 'bc2-rgba-unorm', declaresFormat: false });
});
