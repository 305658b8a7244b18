// Compressed files that Khronos's `ktx` makes, against what it decodes from them.

import { expect, test } from 'vitest';
import { writeKtx2 } from '../../codecs/ktx2/writer.ts';
import { readerFor } from '../../codecs/readers.ts';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { ASTC_SIZES, FORMATS } from '../../core/formats.ts';
import { noise } from '../../fixtures/content.ts';
import { encodePng } from '../../fixtures/png.ts';
import { noiseTexture } from '../../fixtures/texture.ts';
import { decodedAstc, transcodedByKtx } from '../support/block-decoders.ts';
import { createdByKtx, validKtx2 } from '../support/ktx.ts';
import { readPicture, readStored } from '../codecs/read-picture.ts';

/** Ramps with some noise, and a varying alpha. */
function picture(width, height, seed = 1) {
  const samples = [...noise(width, height, seed)].map(
    (byte, at) => ((at >> 2) % width) * 5 + (at % 4) * 20 + (byte >> 2),
  );
  return encodePng({ width, height, samples: samples.map((sample) => sample & 255) });
}
const pictures = (count, width, height) =>
  Array.from({ length: count }, (_, seed) => picture(width, height, seed + 1));
const tagged = (format) => `--format ${format} --assign-tf ${format.includes('SRGB') ? 'srgb' : 'linear'}`;
const firstChannels = (rgba, count) => [...rgba].filter((_, at) => at % 4 < count);

test.each(
  ASTC_SIZES.flatMap((size) => [
    [size, 'UNORM'],
    [size, 'SRGB'],
  ]),
)('ASTC %s %s', async (size, kind) => {
  const file = createdByKtx(
    `${tagged(`ASTC_${size}_${kind}_BLOCK`)} --astc-quality fast --levels 2 --generate-mipmap`,
    picture(37, 26),
  );
  const { info, images } = await readPicture(file);
  expect(info.blocks).toBe(`astc-${size}-unorm${kind === 'SRGB' ? '-srgb' : ''}`);
  for (const level of [0, 1])
    expect([...images[level][0].data]).toEqual([...(await decodedAstc(file, level))]);
});

const KINDS = [
  ['R8G8B8A8_SRGB', 'rgba8unorm-srgb', true],
  ['R8G8B8_UNORM', 'rgba8unorm', false],
  ['R8_UNORM', 'r8unorm', false],
] as const;

test.each(
  ['basis-lz', 'uastc', 'uastc --zstd 3', 'uastc --zlib 3'].flatMap((encode) =>
    KINDS.map((kind) => [encode, ...kind] as const),
  ),
)('--encode %s of %s is read as %s', async (encode, vkName, format, hasAlpha) => {
  const file = createdByKtx(`${tagged(vkName)} --encode ${encode}`, picture(13, 10));
  const { info, image } = await readPicture(file);
  expect(info).toMatchObject({ format, hasAlpha, warnings: [] });
  expect([...image.data]).toEqual(firstChannels(transcodedByKtx(file), FORMATS[format].channels));
});

test('data of two channels has its second in alpha, or in green', async () => {
  const etc1s = createdByKtx(`${tagged('R8G8_UNORM')} --encode basis-lz`, picture(13, 10));
  const uastc = createdByKtx(`${tagged('R8G8B8A8_UNORM')} --encode uastc`, picture(13, 10));
  const withChannelId = (id) => Buffer.from(uastc).fill(id, uastc[48] + 31, uastc[48] + 32);
  for (const file of [etc1s, withChannelId(5), withChannelId(6)]) {
    const { image } = await readPicture(file);
    expect(image.format).toBe('rg8unorm');
    expect([...image.data]).toEqual(firstChannels(transcodedByKtx(file), 2));
  }
});

test.each(['basis-lz', 'uastc'])('sRGB of one channel is grey under --encode %s', async (encode) => {
  const file = createdByKtx(`${tagged('R8_SRGB')} --encode ${encode}`, picture(8, 8));
  const greys = firstChannels(transcodedByKtx(file), 1);
  expect([...(await readPicture(file)).image.data]).toEqual(greys.flatMap((grey) => [grey, grey, grey, 255]));
});

const SHAPES = [
  ['--layers 3', 3, { layers: 3, array: true }, (image) => ['--layer', `${image}`]],
  [
    '--cubemap --layers 2',
    12,
    { layers: 12, cube: true },
    (image) => ['--layer', `${Math.floor(image / 6)}`, '--face', `${image % 6}`],
  ],
] as const;

test.each(
  ['basis-lz', 'uastc --zstd 1'].flatMap((encode) => SHAPES.map((shape) => [encode, ...shape] as const)),
)('--encode %s %s gives every image of every level', async (encode, flags, count, shape, select) => {
  const file = createdByKtx(
    `${tagged('R8G8B8A8_SRGB')} --encode ${encode} ${flags} --levels 2 --generate-mipmap`,
    ...pictures(count, 10, 10),
  );
  const { info, images } = await readPicture(file);
  expect(info).toMatchObject({ ...shape, levelCount: 2 });
  expect(images.map((layers) => layers.map(({ data }) => [...data]))).toEqual(
    [0, 1].map((level) =>
      Array.from({ length: count }, (_, image) => [...transcodedByKtx(file, level, select(image))]),
    ),
  );
});

test.each(['basis-lz', 'uastc'])(
  'a volume of --encode %s has half the slices in each level',
  async (encode) => {
    const flags = `${tagged('R8G8B8A8_SRGB')} --encode ${encode} --depth 4 --levels 2`;
    const file = createdByKtx(flags, ...pictures(4, 8, 8), ...pictures(2, 4, 4));
    const { info, images } = await readPicture(file);
    expect(info).toMatchObject({ depth: 4, layers: 1 });
    expect(images.map((slices) => slices.map(({ data }) => [...data]))).toEqual(
      [
        [0, 1, 2, 3],
        [0, 1],
      ].map((slices, level) =>
        slices.map((slice) => [...transcodedByKtx(file, level, ['--depth', `${slice}`])]),
      ),
    );
  },
);

test.each(['astc-4x4-float', 'astc-6x6-float', 'uastc-4x4-float'] as const)(
  'a flat block of %s gives its halves',
  async (format) => {
    const halves = [0x7bff, 0x0001, 0x4248, 0x3c00];
    const texture = noiseTexture({ format, width: 2, height: 1 });
    texture.images[0][0].data.set(
      new Uint8Array(Uint16Array.of(0xfffc, 0xffff, 0xffff, 0xffff, ...halves).buffer),
    );
    const { info, values } = await readPicture(
      Buffer.concat((await writeKtx2(texture, { metadata: {} })).pieces),
    );
    expect([info.blocks, values()]).toEqual([format, [...halves, ...halves]]);
  },
);

test.each([
  ['a slice past its level', 24, 1 << 20, 'the colour of level 0 ends'],
  ['a missing alpha slice', 36, 0, 'does not have the slices'],
  ['a codebook past the global data', 4, 1 << 20, 'a codebook ends'],
  ['no endpoints', 0, 0, 'a codebook is empty'],
])('ETC1S with %s is refused from its header', async (_, field, value, cause) => {
  const file = createdByKtx(`${tagged('R8G8B8A8_SRGB')} --encode basis-lz`, picture(8, 8));
  file.writeUInt32LE(value, file.readUInt32LE(64) + field);
  await expect(readerFor(file).inspect(file, { limits: DEFAULT_LIMITS })).rejects.toMatchObject({
    code: 'broken-file',
    message: expect.stringContaining(cause),
  });
});

// This release of `ktx` does not know UASTC HDR, and ETC1S needs its codebooks.
test.each(
  Object.values(FORMATS)
    .filter(({ codec }) => codec && codec !== 'uastc-hdr' && codec !== 'etc1s')
    .map(({ name }) => name),
)('blocks of %s make a valid file, and come back as written', async (format) => {
  const { images, ...header } = noiseTexture({
    format,
    width: 13,
    height: 7,
    levelCount: 3,
    layers: 2,
    array: true,
  });
  const file = Buffer.concat(
    (await writeKtx2({ ...header, images }, { metadata: { KTXwriter: 'test' } })).pieces,
  );
  validKtx2(file);
  const { info, stored } = await readStored(file);
  expect(info).toMatchObject({ ...header, format: FORMATS[format].texels, blocks: format });
  expect(stored).toEqual(images);
});
