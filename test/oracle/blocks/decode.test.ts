import { describe, expect, test } from 'vitest';
import { FORMATS } from '../../../core/formats.ts';
import { createImage } from '../../../core/texture.ts';
import { decodeBlocks } from '../../../oracle/blocks/decode.ts';
import { decodeBc2 } from '../../../oracle/blocks/s3tc.ts';
import { imageOf } from '../../../oracle/evaluate.ts';
import { FLOAT_ERROR } from '../../../oracle/expectation.ts';
import { one } from '../../../oracle/rounding.ts';
import { randomBits, texelsOf } from '../../support/backends.ts';
import { useTextureRead } from '../../support/block-decoders.ts';
import { packed, repeated } from './packing.ts';

function decoded(format, data, texels = FORMATS[format].texels) {
  return texelsOf(decodeBlocks({ format, width: 4, height: 4, data }, texels));
}

describe('blocks worked out on paper', () => {
  const indices = (bits) => Array.from({ length: 16 }, (_, texel) => [texel % 2 ** bits, bits]);
  // Widened, these are (255, 4, 33) and (8, 255, 0).
  const [high, low] = [(31 << 11) | (1 << 5) | 4, (1 << 11) | (63 << 5)];
  const colors = (first, second) => packed([first, 16], [second, 16], ...indices(2));
  const channel = (first, second) => packed([first, 8], [second, 8], ...indices(3));

  test('BC1 has four colours where its endpoints fall, and otherwise three and black', () => {
    // prettier-ignore
    expect(decoded('bc1-rgba-unorm', colors(high, low)).slice(0, 4)).toEqual([
      [255, 4, 33, 255], [8, 255, 0, 255], [173, 88, 22, 255], [90, 171, 11, 255],
    ]);
    // prettier-ignore
    expect(decoded('bc1-rgba-unorm', colors(low, high)).slice(2, 4)).toEqual([[132, 130, 17, 255], [0, 0, 0, 0]]);
    expect(decoded('bc1-rgba-unorm', colors(low, low))[3]).toEqual([0, 0, 0, 0]);
    expect(decoded('bc1-rgb-unorm', colors(low, high))[3]).toEqual([0, 0, 0, 255]);
  });

  test('BC2 and BC3 have four colours in either order', () => {
    const bc3 = Uint8Array.of(...channel(200, 100), ...colors(low, high));
    expect(decoded('bc3-rgba-unorm', bc3)[3]).toEqual([173, 88, 22, 171]);
    expect(decodeBc2(Uint8Array.of(...packed(...indices(4)), ...colors(low, high)))[3]).toEqual([
      173, 88, 22, 51,
    ]);
  });

  test.for([
    ['bc4-r-unorm', 'r8unorm', 10, 0, [10, 0, 9, 7, 6, 4, 3, 1]],
    ['bc4-r-unorm', 'r8unorm', 1, 4, [1, 4, 2, 2, 3, 3, 0, 255]],
    ['bc4-r-unorm', 'r16unorm', 1, 0, [257, 0, 220, 184, 147, 110, 73, 37]],
    ['bc4-r-snorm', 'r8snorm', -128, 127, [-127, 127, -76, -25, 25, 76, -127, 127]],
    ['bc4-r-snorm', 'r16snorm', 127, -127, [32767, -32767, 23405, 14043, 4681, -4681, -14043, -23405]],
  ] as const)('%s as %s, from %i to %i', ([format, texels, first, second, palette]) => {
    expect(decoded(format, channel(first, second), texels).flat()).toEqual([...palette, ...palette]);
  });

  test('BC7 mode 6 puts each P-bit below every channel of its endpoint', () => {
    const ends = [0, 127, 100, 50, 10, 10, 127, 0].map((code) => [code, 7]);
    const block = packed([64, 7], ...ends, [1, 1], [0, 1], [0, 3], ...indices(4).slice(1));
    const texels = decoded('bc7-rgba-unorm', block);
    // prettier-ignore
    expect([texels[0], texels[5], texels[15]]).toEqual([[1, 201, 21, 255], [84, 168, 21, 171], [254, 100, 20, 0]]);
  });

  test('BC6H mode 15 holds any half, and its signed kind reaches −Inf', () => {
    // The top six bits of each channel are stored highest first, after a difference of 0.
    const block = (rgb) =>
      packed(
        [15, 5],
        ...rgb.map((code) => [code & 1023, 10]),
        ...rgb.flatMap((code) => [[0, 4], ...[15, 14, 13, 12, 11, 10].map((bit) => [code >> bit, 1])]),
        [0, 3],
        ...repeated([0, 4], 15),
      );
    // 31711 × 31 / 64 is just over 0x3c00, and so is 15856 × 31 / 32.
    expect(decoded('bc6h-rgb-ufloat', block([31711, 0xffff, 3]))[7]).toEqual([1, 65504, 2 ** -24, 1]);
    expect(decoded('bc6h-rgb-float', block([-15856, -0x8000, -1]))[7]).toEqual([-1, -Infinity, -0, 1]);
  });

  test('reserved modes are black', () => {
    const block = (first) => Uint8Array.of(first, ...repeated(0xa5, 15));
    expect(decoded('bc7-rgba-unorm', block(0))).toEqual(repeated([0, 0, 0, 0], 16));
    for (const mode of [19, 23, 27, 31])
      expect(decoded('bc6h-rgb-float', block(mode))).toEqual(repeated([0, 0, 0, 1], 16));
  });

  test('a decode step is defined by the decoders, and other codecs have none', () => {
    const blocks = { format: 'bc4-r-unorm', width: 2, height: 2, data: channel(10, 0) } as const;
    const source = { kind: 'source', ...blocks, inputs: [], operand: 0, level: 0 } as any;
    const step = { kind: 'decode', format: 'r8unorm', width: 2, height: 2, inputs: [source] } as any;
    expect([...imageOf(step, new Map([[source, blocks]])).data]).toEqual([10, 0, 6, 4]);
    const hdr = createImage({ format: 'astc-4x4-float', width: 4, height: 4 });
    expect(() => decodeBlocks(hdr, 'rgba16float')).toThrow('no decoder for astc-4x4-float');
  });
});

describe("random blocks, against a device's decoding", () => {
  const dawn = useTextureRead();
  const [width, height] = [509, 254];

  function randomBlocks(format) {
    const { bytes, codec } = FORMATS[format];
    const { data } = randomBits(bytes === 8 ? 'rg32uint' : 'rgba32uint', 128, 64);
    for (let at = 0; at < data.length; at += bytes) {
      // Each mode of BC7 is half as likely as the last, unless it is chosen.
      if (codec === 'bc7') data[at] = (2 * data[at] + 1) << ((at / bytes) % 8);
    }
    // Devices differ on when the snorm endpoint −128 becomes −127.
    const fixed = (byte, at) => (format.endsWith('snorm') && at % 8 < 2 && byte === 0x80 ? 0x81 : byte);
    return { format, width, height, data: data.map(fixed) };
  }

  /** The largest difference in each channel, in values from 0 to 1. */
  async function differences(format, texels) {
    const blocks = randomBlocks(format);
    const theirs = await dawn.sample(format, blocks.data, width, height);
    const largest = FORMATS[texels].bits.map(() => 0);
    for (const [at, texel] of texelsOf(decodeBlocks(blocks, texels)).entries()) {
      for (const [c, code] of texel.entries()) {
        const [ours, sampled] = [code / one(FORMATS[texels], c), theirs[4 * at + c]];
        if (ours !== sampled) largest[c] = Math.max(largest[c], Math.abs(ours - sampled));
      }
    }
    return largest;
  }

  test.for(['bc6h-rgb-ufloat', 'bc6h-rgb-float'])('%s is the same', async (format, { skip }) => {
    if (!dawn.has('texture-compression-bc')) skip();
    expect(await differences(format, 'rgba16float')).toEqual([0, 0, 0, 0]);
  });

  test('BC7 is the same', async ({ skip }) => {
    if (!dawn.has('texture-compression-bc')) skip();
    const blocks = randomBlocks('bc7-rgba-unorm');
    const theirs = await dawn.read(blocks.format, blocks.data, width, height);
    expect(Buffer.compare(decodeBlocks(blocks, 'rgba8unorm').data, theirs)).toBe(0);
  });

  test.for([
    ['bc1-rgba-unorm', 'rgba8unorm'],
    ['bc3-rgba-unorm', 'rgba8unorm'],
    ['bc4-r-unorm', 'r8unorm'],
    ['bc4-r-snorm', 'r8snorm'],
    ['bc5-rg-unorm', 'rg16unorm'],
    ['bc5-rg-snorm', 'rg16snorm'],
  ])('%s as %s is within the slack that devices have', async ([format, texels], { skip }) => {
    if (!dawn.has('texture-compression-bc')) skip();
    // A software adapter rounds to 8 bits in its own way. Hardware also has coarser weights, by up to 3% of the range.
    const [code, range] = format.endsWith('snorm') ? [1 / 127, 2] : [1 / 255, 1];
    const slack = code + FLOAT_ERROR + (dawn.isSoftware() ? 0 : 0.03 * range);
    expect(Math.max(...(await differences(format, texels)))).toBeLessThanOrEqual(slack);
  });
});
