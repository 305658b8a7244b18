import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { writeKtx2 } from '../../codecs/ktx2/writer.ts';
import { compressZstd } from '../../codecs/zstd.ts';
import { encodeExr } from '../../fixtures/exr.ts';
import { encodeKtx2 } from '../../fixtures/ktx2.ts';
import { encodeRadiance } from '../../fixtures/radiance.ts';
import { noiseTexture } from '../../fixtures/texture.ts';
import { encodeTga } from '../../fixtures/tga.ts';
import { faultsUnderMutation } from './mutations.ts';

const cubes = noiseTexture({ width: 3, layers: 6, cube: true, levelCount: 2 });
const ktx2 = async (options = {}) =>
  Buffer.concat((await writeKtx2(cubes, { metadata: {}, ...options })).pieces);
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
