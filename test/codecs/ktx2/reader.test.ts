import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { writeKtx2 } from '../../../codecs/ktx2/writer.ts';
import { readerFor } from '../../../codecs/readers.ts';
import { compressZstd } from '../../../codecs/zstd.ts';
import { TEXEL_FORMAT_NAMES } from '../../../core/formats.ts';
import { encodeKtx2 } from '../../../fixtures/ktx2.ts';
import { noiseTexture } from '../../../fixtures/texture.ts';
import { readPicture } from '../read-picture.ts';

const TEXELS = Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8);
const compress = (layers: Uint8Array[]) => compressZstd(layers, 1);

test.each([
  ...TEXEL_FORMAT_NAMES.map((format) => ({ format, levelCount: 3 })),
  { layers: 3, array: true, levelCount: 2 },
  { layers: 1, array: true },
  { depth: 9, levelCount: 4 },
  { layers: 6, cube: true, height: 5 },
  { layers: 12, cube: true, array: true, height: 5, levelCount: 3 },
  { premultiplied: true, primaries: 'display-p3', bottomUp: true } as const,
])('%j comes back as written', async (header) => {
  const texture = noiseTexture(header);
  for (const options of [{}, { compress }]) {
    const { pieces } = await writeKtx2(texture, { metadata: {}, ...options });
    const { info, images } = await readPicture(Buffer.concat(pieces));
    expect({ ...info, images }).toMatchObject({ ...texture, warnings: [] });
  }
});

test('an uncompressed image is a view of the input, and other kinds go to a thread', async () => {
  const file = encodeKtx2(TEXELS);
  expect((await readPicture(file)).image.data.buffer).toBe(file.buffer);
  const files = [
    file,
    encodeKtx2(TEXELS, { supercompressionScheme: 3 }),
    encodeKtx2(TEXELS, { vkFormat: 23 }),
  ];
  expect(files.map((bytes) => readerFor(bytes).blocking)).toEqual([false, true, true]);
});

test.each([
  ['levelCount 0', encodeKtx2(TEXELS).fill(0, 40, 44)],
  ['1D', encodeKtx2(TEXELS, { pixelHeight: 0 })],
  ['zlib', encodeKtx2(deflateSync(TEXELS), { supercompressionScheme: 3 }, 8)],
])('%s is read', async (_, file) => {
  const { info, values } = await readPicture(file);
  expect(info).toMatchObject({ width: 2, height: 1, levelCount: 1 });
  expect(values()).toEqual([...TEXELS]);
});

test.each([
  [15, Uint8Array.of(1, 2), 'rgba8unorm-srgb', [1, 0, 0, 255, 2, 0, 0, 255]],
  [22, Uint8Array.of(1, 2, 3, 4), 'rgba8unorm-srgb', [1, 2, 0, 255, 3, 4, 0, 255]],
  [24, Uint8Array.of(1, 2, 3, 4, 5, 6), 'rgba8snorm', [1, 2, 3, 127, 4, 5, 6, 127]],
  [84, Uint16Array.of(1, 2, 3, 4, 5, 6), 'rgba16unorm', [1, 2, 3, 65_535, 4, 5, 6, 65_535]],
  [90, Uint16Array.of(1, 2, 3, 4, 5, 6), 'rgba16float', [1, 2, 3, 0x3c00, 4, 5, 6, 0x3c00]],
  [104, Uint32Array.of(1, 2, 3, 4, 5, 6), 'rgba32uint', [1, 2, 3, 1, 4, 5, 6, 1]],
  [106, Float32Array.of(1, 2, 3, 4, 5, 6), 'rgba32float', [1, 2, 3, 1, 4, 5, 6, 1]],
])('vkFormat %i gains channels', async (vkFormat, samples, format, expected) => {
  const { info, values } = await readPicture(encodeKtx2(new Uint8Array(samples.buffer), { vkFormat }));
  expect(info).toMatchObject({ format, hasAlpha: false });
  expect(values()).toEqual(expected);
});

test.each([
  [2, 0x12_3f, 'R4G4B4A4', [17, 34, 51, 255]],
  [4, 0b11111_100000_00001, 'R5G6B5', [255, 130, 8, 255]],
  [5, 0b11111_100000_00001, 'B5G6R5', [8, 130, 255, 255]],
  [8, 0b0_11111_10000_00001, 'A1R5G5B5', [255, 132, 8, 0]],
])('the packed vkFormat %i is unpacked', async (vkFormat, word, storedFormat, expected) => {
  const { info, values } = await readPicture(
    encodeKtx2(Uint8Array.of(word & 255, word >> 8), { vkFormat, pixelWidth: 1 }),
  );
  expect(info).toMatchObject({ format: 'rgba8unorm', storedFormat });
  expect(values()).toEqual(expected);
});

test('a scale that KTXmapRange gives is warned about', async () => {
  const withRange = (...range) =>
    readPicture(
      encodeKtx2(TEXELS, { keyValue: { KTXmapRange: new Uint8Array(Float32Array.from(range).buffer) } }),
    );
  expect((await withRange(1, 0)).warnings).toEqual([]);
  expect((await withRange(4, 0)).info.warnings).toMatchObject([
    { code: 'exposure-ignored', message: expect.stringContaining('scale 4 and') },
  ]);
});

test('a swizzle and mirrored rows are warned about', async () => {
  const { warnings } = await readPicture(
    encodeKtx2(TEXELS, { keyValue: { KTXswizzle: 'rrr1', KTXorientation: 'ld' } }),
  );
  expect(warnings).toEqual(['swizzle-ignored', 'orientation-ignored']);
});

test.each([
  [1_000_054_000, 164, 'PVRTC'],
  [1_000_066_001, 162, 'HDR ASTC in blocks other than'],
  [1_000_288_000, 162, 'ASTC in 3D blocks'],
  [0, 169, 'newer codec of Basis Universal'],
  [11, 1, 'vkFormat 11'],
])('vkFormat %i with model %i is refused as %s', async (vkFormat, model, cause) => {
  const file = encodeKtx2(TEXELS, { vkFormat });
  file[file[48] + 12] = model;
  await expect(readPicture(file)).rejects.toMatchObject({
    code: 'unsupported-file',
    message: expect.stringContaining(cause),
  });
});

test.each([
  [
    'a size that its bytes cannot hold',
    async () =>
      encodeKtx2(
        await compress([TEXELS]),
        { supercompressionScheme: 2, pixelWidth: 16_384, pixelHeight: 16_384 },
        2 ** 30,
      ),
  ],
  [
    'zstd that inflates too far',
    async () => encodeKtx2(await compress([new Uint8Array(1 << 20)]), { supercompressionScheme: 2 }, 8),
  ],
  [
    'zlib that inflates too far',
    async () => encodeKtx2(deflateSync(new Uint8Array(1 << 20)), { supercompressionScheme: 3 }, 8),
  ],
  [
    'zstd that stops short',
    async () => encodeKtx2(await compress([new Uint8Array(7)]), { supercompressionScheme: 2 }, 8),
  ],
  ['a missing byte', async () => encodeKtx2(TEXELS).subarray(0, -1)],
])('%s is a broken file', async (_, file) => {
  await expect(readPicture(await file())).rejects.toMatchObject({ code: 'broken-file' });
});
