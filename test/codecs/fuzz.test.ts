import { deflateSync } from 'node:zlib';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { writeDds } from '../../codecs/dds/writer.ts';
import { writeKtx2 } from '../../codecs/ktx2/writer.ts';
import { compressZstd } from '../../codecs/zstd.ts';
import { encodeBmp } from '../../fixtures/bmp.ts';
import { noise } from '../../fixtures/content.ts';
import { encodeDds } from '../../fixtures/dds.ts';
import { encodeExr } from '../../fixtures/exr.ts';
import { encodeKtx2 } from '../../fixtures/ktx2.ts';
import { encodePng } from '../../fixtures/png.ts';
import { encodeRadiance } from '../../fixtures/radiance.ts';
import { noiseTexture } from '../../fixtures/texture.ts';
import { encodeTga } from '../../fixtures/tga.ts';
import { createdByKtx } from '../support/ktx.ts';
import { faultsUnderMutation } from './mutations.ts';

const cubes = noiseTexture({ width: 3, layers: 6, cube: true, levelCount: 2 });
const ktx2 = async (options = {}) =>
  Buffer.concat((await writeKtx2(cubes, { metadata: {}, ...options })).pieces);
const dds = async (header) => Buffer.concat((await writeDds(noiseTexture(header))).pieces);
const png = encodePng({ width: 7, height: 5, samples: noise(7, 5, 1) });
const byKtx = (flags) => createdByKtx(`${flags} --assign-tf srgb --levels 2 --generate-mipmap`, png);
const RUNS = {
  width: 5,
  height: 2,
  palette: [
    [1, 2, 3],
    [4, 5, 6],
  ],
};
const TGA = { width: 2, height: 2, descriptor: 8 };

test.each(
  Object.entries<Uint8Array>({
    KTX2: await ktx2(),
    'KTX2 with zstd': await ktx2({ compress: (layers: Uint8Array[]) => compressZstd(layers, 1) }),
    'RGB KTX2 with zlib': encodeKtx2(
      deflateSync(Buffer.alloc(6)),
      { vkFormat: 23, supercompressionScheme: 3 },
      6,
    ),
    'KTX2 volume': Buffer.concat(
      (await writeKtx2(noiseTexture({ depth: 3, levelCount: 2 }), { metadata: {} })).pieces,
    ),
    '.cube': Buffer.from(`TITLE "a"\nLUT_3D_SIZE 2\nDOMAIN_MAX 1 1 2\n${'0.5 1e-3 1\n'.repeat(8)}`),
    'KTX2 with ETC2': Buffer.concat(
      (await writeKtx2(noiseTexture({ format: 'etc2-rgb8a1unorm', depth: 2 }), { metadata: {} })).pieces,
    ),
    'KTX2 with ASTC': byKtx('--format ASTC_6x5_SRGB_BLOCK'),
    'KTX2 with UASTC': byKtx('--format R8G8B8A8_SRGB --encode uastc'),
    'KTX2 with ETC1S': byKtx('--format R8G8B8A8_SRGB --encode basis-lz'),
    'DDS with a cube of BC1': await dds({
      format: 'bc1-rgba-unorm',
      width: 3,
      layers: 6,
      cube: true,
      levelCount: 2,
    }),
    'DDS with a volume of BC6H': await dds({ format: 'bc6h-rgb-float', depth: 2, levelCount: 2 }),
    'DDS with an array of BC7': await dds({ format: 'bc7-rgba-unorm', layers: 2 }),
    'DDS with masks': encodeDds(
      { width: 2, height: 2, flags: 0x41, masks: [16, 0xf00, 0xf0, 0xf, 0xf000] },
      noise(2, 2, 1),
    ),
    'BMP with masks': encodeBmp(
      {
        width: 2,
        height: 2,
        bits: 16,
        headerBytes: 124,
        compression: 3,
        masks: [0xf800, 0x7e0, 0x1f],
        icc: noise(4, 1, 1),
      },
      noise(2, 1, 1),
    ),
    'BMP with a spare byte': encodeBmp({ width: 2, height: -2, bits: 32 }, noise(2, 2, 1)),
    'BMP with runs': encodeBmp(
      { ...RUNS, bits: 4, compression: 2 },
      [2, 1, 0, 3, 1, 0, 0, 0, 0, 2, 1, 0, 3, 16, 0, 1],
    ),
    GIF: await sharp(png).gif({ colors: 4 }).toBuffer(),
    PFM: Buffer.concat([Buffer.from('PF\n2 1\n-1.0\n'), noise(6, 1, 1)]),
    Radiance: encodeRadiance(
      '-Y 2 +X 8',
      [2, 2, 0, 8, 3, 1, 2, 3, 133, 4, 136, 0, 136, 0, 136, 136, 9, 9, 9, 130, 1, 1, 1, 7],
    ),
    TGA: encodeTga({ ...TGA, type: 10, bits: 32, data: [130, 1, 2, 3, 4, 0, 5, 6, 7, 8] }),
    'TGA with a spare byte': encodeTga({
      ...TGA,
      type: 10,
      bits: 32,
      descriptor: 0,
      data: [131, 1, 2, 3, 0],
      attributesType: 0,
    }),
    'TGA with a palette': encodeTga({
      ...TGA,
      type: 1,
      bits: 8,
      data: [0, 1, 1, 0],
      palette: { first: 0, bits: 16, data: [1, 2, 3, 4] },
    }),
    OpenEXR: encodeExr({
      width: 1,
      height: 2,
      channels: { R: Uint16Array.of(1, 2), G: Float32Array.of(3, 4) },
    }),
  }),
)('any mutation of %s gives a texture or a TexkilnError', async (_, file) => {
  expect(await faultsUnderMutation(file, 1000)).toEqual([]);
});
