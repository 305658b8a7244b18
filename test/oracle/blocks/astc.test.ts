import { describe, expect, test } from 'vitest';
import { decodeWithBasis } from '../../../codecs/basis/decode.ts';
import { ASTC_SIZES, FORMATS } from '../../../core/formats.ts';
import { createImage } from '../../../core/texture.ts';
import { ERROR_COLOR } from '../../../oracle/blocks/astc/interpolation.ts';
import { blockDecoder, decodeBlocks } from '../../../oracle/blocks/decode.ts';
import { randomBits } from '../../support/backends.ts';
import { useTextureRead } from '../../support/block-decoders.ts';
import { repeated, voidExtent } from './packing.ts';

const decoded = (format, block) => blockDecoder(FORMATS[format], FORMATS[FORMATS[format].texels])(block);
const isLegal = (format, block) => !decoded(format, block).includes(ERROR_COLOR);

function* randomBlocks() {
  for (let seed = 1; ; seed++) {
    const { data } = randomBits('rgba32uint', 1024, 1, seed);
    for (let at = 0; at < data.length; at += 16) yield data.subarray(at, at + 16);
  }
}

/** 1024 random blocks that pass a test, in an image whose edges cut the last of them. */
function randomImage(format, passes: (block: Uint8Array) => boolean) {
  const { blockWidth, blockHeight } = FORMATS[format];
  const image = createImage({ format, width: 32 * blockWidth - 1, height: 32 * blockHeight - 2 });
  let at = 0;
  for (const block of randomBlocks()) {
    if (!passes(block)) continue;
    image.data.set(block, at);
    if ((at += 16) === image.data.length) break;
  }
  return image;
}

const legalImage = (format) => randomImage(format, (block) => isLegal(format, block));

/** The largest difference in each channel. */
function differences(blocks, theirs) {
  const largest = [0, 0, 0, 0];
  for (const [at, code] of decodeBlocks(blocks, 'rgba8unorm').data.entries())
    largest[at % 4] = Math.max(largest[at % 4], Math.abs(code - theirs[at]));
  return largest;
}

describe('a void extent', () => {
  test('is the nearest code to a half, or for sRGB colour the top 8 bits', () => {
    // 0x10ff / 65536 is 16.93 codes, and 0xf000 / 65536 is 239.06.
    const block = voidExtent([0x10ff, 0xf000, 0xffff, 0xf000]);
    expect(decoded('astc-5x4-unorm', block)).toEqual(repeated([17, 239, 255, 239], 20));
    expect(decoded('astc-5x4-unorm-srgb', block)).toEqual(repeated([16, 240, 255, 239], 20));
  });

  test('holds every code exactly', () => {
    for (let code = 0; code < 256; code++)
      expect(decoded('astc-4x4-unorm', voidExtent(repeated(257 * code, 4)))[0]).toEqual(repeated(code, 4));
  });

  test('is illegal with HDR, a reserved bit of 0 or an empty extent, but not for being magenta', () => {
    const legal = (extent?, flags?) =>
      isLegal('astc-4x4-unorm', voidExtent([0xffff, 0, 0xffff, 0xffff], extent, flags));
    expect([legal(), legal([0, 1, 5, 6])]).toEqual([true, true]);
    expect([legal([0, 1, 5, 5]), legal(undefined, 0b111), legal(undefined, 0b010)]).not.toContain(true);
  });
});

describe("random blocks, against a device's decoding", () => {
  const dawn = useTextureRead();

  test.for(ASTC_SIZES.flatMap((size) => [`astc-${size}-unorm`, `astc-${size}-unorm-srgb`]))(
    '%s is the same',
    async (format, { skip }) => {
      if (!dawn.has('texture-compression-astc')) skip();
      const blocks = legalImage(format);
      const theirs = await dawn.read(format, blocks.data, blocks.width, blocks.height);
      // SwiftShader interpolates sRGB endpoints as it does unorm ones.
      const decodedAs = dawn.isSwiftShader() ? format.replace('-srgb', '') : format;
      expect(differences({ ...blocks, format: decodedAs }, theirs)).toEqual([0, 0, 0, 0]);
    },
  );
});

describe("random blocks, against Basis Universal's decoding", () => {
  test.for(ASTC_SIZES)('ASTC %s has the same sRGB colour', async (size) => {
    const blocks = legalImage(`astc-${size}-unorm-srgb`);
    // It keeps the top 8 bits of alpha too, which may be one code from the nearest.
    expect(differences(blocks, (await decodeWithBasis(blocks)).data)).toEqual([0, 0, 0, 1]);
  });

  test.for(['uastc-4x4-unorm', 'uastc-4x4-unorm-srgb'])('%s is the same', async (format) => {
    const blocks = legalImage(format);
    expect(differences(blocks, (await decodeWithBasis(blocks)).data)).toEqual([0, 0, 0, 0]);
  });

  test('UASTC has the same partitions', async () => {
    const format = 'uastc-4x4-unorm';
    // Modes 2, 3 and 7 name each of the three tables.
    const blocks = randomImage(
      format,
      (block) => [0x1d, 3, 7].includes(block[0] % 32) && isLegal(format, block),
    );
    expect(differences(blocks, (await decodeWithBasis(blocks)).data)).toEqual([0, 0, 0, 0]);
  });

  test.for(['astc-4x4-unorm', 'astc-10x6-unorm', 'uastc-4x4-unorm'] as const)(
    'the illegal blocks of %s are refused',
    async (format) => {
      const { blockWidth: width, blockHeight: height } = FORMATS[format];
      const { data } = randomImage(format, (block) => !isLegal(format, block));
      for (let at = 0; at < data.length; at += 16) {
        const block = { format, width, height, data: data.subarray(at, at + 16) };
        await expect(decodeWithBasis(block)).rejects.toMatchObject({ code: 'broken-file' });
      }
    },
  );
});
