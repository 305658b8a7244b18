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
