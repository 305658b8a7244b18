import { describe, expect, test } from 'vitest';
import { writeKtx2 } from '../../../codecs/ktx2/writer.ts';
import { writeRaw } from '../../../codecs/raw/writer.ts';
import { compressZstd } from '../../../codecs/zstd.ts';
import { TEXEL_FORMAT_NAMES, FORMATS, type FormatName } from '../../../core/formats.ts';
import {
  fullChainLength,
  imageBytes,
  levelSize,
  type Texture,
  type TextureHeader,
} from '../../../core/texture.ts';
import { noise } from '../../../fixtures/content.ts';
import { validKtx2 } from '../../support/ktx.ts';

const metadata = { texkilnRecipe: '{"note":"größe"}', KTXwriter: 'texkiln test' };
const compress = (layers: Uint8Array[]) => compressZstd(layers, 3);

function noiseTexture(format: FormatName, overrides: Partial<TextureHeader> = {}): Texture {
  const header = { format, width: 7, height: 5, layers: 1, cube: false, array: false, ...overrides };
  const levelCount = overrides.levelCount ?? fullChainLength(header);
  const images = Array.from({ length: levelCount }, (_, level) =>
    Array.from({ length: header.layers }, (_, layer) => {
      const shape = { format, ...levelSize(header, level) };
      return {
        ...shape,
        data: noise(shape.width * 4, shape.height, level * 100 + layer).subarray(0, imageBytes(shape)),
      };
    }),
  );
  return { premultiplied: false, primaries: 'bt709', bottomUp: false, ...header, levelCount, images };
}

function levelBytes(texture: Texture) {
  return texture.images.map((layers) => Buffer.concat(layers.map((image) => image.data)));
}

async function written(texture: Texture, options = {}) {
  const file = await writeKtx2(texture, { metadata, ...options });
  const bytes = Buffer.concat(file.pieces);
  const container = validKtx2(bytes);
  const stored = container.levels.map((level) => Buffer.from(level.levelData));
  expect(file.levels.map(({ offset, byteLength }) => bytes.subarray(offset, offset + byteLength))).toEqual(
    stored,
  );
  return { file, container, stored, descriptor: container.dataFormatDescriptor[0] };
}

describe('writeKtx2', () => {
  test.each(TEXEL_FORMAT_NAMES)('%s validates and reads back', async (format) => {
    const texture = noiseTexture(format);
    const { container, stored } = await written(texture);
    expect(container).toMatchObject({ vkFormat: FORMATS[format].vkFormat, pixelWidth: 7, pixelHeight: 5 });
    expect(stored).toEqual(levelBytes(texture));
  });

  test.each(TEXEL_FORMAT_NAMES)('%s keeps bytesPlane0 under zstd', async (format) => {
    const texture = noiseTexture(format);
    const { container, descriptor, stored } = await written(texture, { compress });
    expect(container.supercompressionScheme).toBe(2);
    expect(descriptor.bytesPlane[0]).toBe(FORMATS[format].bytes);
    expect(stored).toEqual(
      await Promise.all(levelBytes(texture).map(async (level) => Buffer.from(await compress([level])))),
    );
  });

  test.each([
    { layers: 1, cube: false, array: false, layerCount: 0, faceCount: 1 },
    { layers: 1, cube: false, array: true, layerCount: 1, faceCount: 1 },
    { layers: 3, cube: false, array: true, layerCount: 3, faceCount: 1 },
    { layers: 6, cube: true, array: false, layerCount: 0, faceCount: 6 },
    { layers: 6, cube: true, array: true, layerCount: 1, faceCount: 6 },
    { layers: 12, cube: true, array: true, layerCount: 2, faceCount: 6 },
  ])('$layers layers, cube $cube, array $array', async ({ layerCount, faceCount, ...layout }) => {
    const texture = noiseTexture('r8unorm', { ...layout, width: 5 });
    const { container, stored } = await written(texture);
    expect(container).toMatchObject({ layerCount, faceCount });
    expect(stored).toEqual(levelBytes(texture));
    expect((await written(texture, { compress })).container).toMatchObject({ layerCount, faceCount });
  });

  test('a single texel is a 2D texture with one level', async () => {
    const { container } = await written(noiseTexture('rgba8unorm', { width: 1, height: 1 }));
    expect(container).toMatchObject({ pixelHeight: 1, levelCount: 1 });
  });

  test.each([
    ['unspecified', 0],
    ['bt709', 1],
    ['bt2020', 4],
    ['acescg', 7],
    ['display-p3', 10],
    ['adobe-rgb', 11],
  ] as const)('names the primaries %s', async (primaries, code) => {
    expect((await written(noiseTexture('rgba16float', { primaries }))).descriptor.colorPrimaries).toBe(code);
  });

  test('records the transfer function, premultiplication, orientation and metadata', async () => {
    const plain = await written(noiseTexture('rgba8unorm'));
    expect(plain.descriptor).toMatchObject({ transferFunction: 1, flags: 0 });
    expect(plain.container.keyValue).toMatchObject({ KTXorientation: 'rd', KTXwriter: 'texkiln test' });
    expect(Buffer.from(plain.container.keyValue.texkilnRecipe).toString()).toContain(metadata.texkilnRecipe);
    const other = await written(noiseTexture('rgba8unorm-srgb', { premultiplied: true, bottomUp: true }));
    expect(other.descriptor).toMatchObject({ transferFunction: 2, flags: 1 });
    expect(other.container.keyValue.KTXorientation).toBe('ru');
  });

  test('passes the levels through uncopied', async () => {
    const texture = noiseTexture('rgba8unorm');
    expect((await written(texture)).file.pieces.at(-1)).toBe(texture.images[0][0].data);
  });

  test('the validator that these tests rely on rejects a wrong file', async () => {
    const bytes = Buffer.concat((await writeKtx2(noiseTexture('rgba8unorm'), { metadata })).pieces);
    bytes.writeUInt32LE(FORMATS.rgba8snorm.vkFormat, 12);
    expect(() => validKtx2(bytes)).toThrow(/ktx validate \d+/);
  });
});

test('writeRaw packs levels largest first, with layers inside a level', async () => {
  const texture = noiseTexture('r8unorm', { layers: 2, array: true });
  const { pieces, levels } = await writeRaw(texture);
  expect(Buffer.concat(pieces)).toEqual(Buffer.concat(levelBytes(texture)));
  expect(levels).toEqual([
    { width: 7, height: 5, layers: 2, offset: 0, byteLength: 70 },
    { width: 3, height: 2, layers: 2, offset: 70, byteLength: 12 },
    { width: 1, height: 1, layers: 2, offset: 82, byteLength: 2 },
  ]);
});
