import { expect, test } from 'vitest';
import { FORMAT_CHOICES, FORMATS } from '../../../../core/formats.ts';
import { decodeBlocks } from '../../../../engine/kernels/decode/decode.ts';
import { noiseTexture } from '../../../../fixtures/texture.ts';
import { decodeBlocks as decodeByDefinition } from '../../../../oracle/blocks/decode.ts';
import { decodeBc2 } from '../../../../oracle/blocks/s3tc.ts';
import { useTextureRead } from '../../../support/block-decoders.ts';

const dawn = useTextureRead();

/** Random bits reach every mode, and the edges cut the last blocks. */
const randomBlocks = (format, width = 254, height = 253) =>
  noiseTexture({ format, width, height }).images[0][0];
const firstDifference = (a, b) =>
  a.length === b.length ? a.findIndex((value, at) => value !== b[at]) : 'length';

test.each(FORMAT_CHOICES.filter((name) => /^(bc|etc2|eac).*(?<!srgb)$/.test(name)))(
  "random blocks of %s give the oracle's texels",
  async (format) => {
    const blocks = randomBlocks(format);
    const [ours, defined] = [await decodeBlocks(blocks), decodeByDefinition(blocks, FORMATS[format].texels)];
    expect(ours.format).toBe(defined.format);
    expect(firstDifference(ours.data, defined.data)).toBe(-1);
  },
);

test("random blocks of BC2 give the oracle's texels", async () => {
  const blocks = randomBlocks('bc2-rgba-unorm', 4, 1024);
  const defined = Array.from({ length: 256 }, (_, block) =>
    decodeBc2(blocks.data.subarray(16 * block, 16 * block + 16)),
  );
  expect([...(await decodeBlocks(blocks)).data]).toEqual(defined.flat(2));
});

test.for(['etc2-rgb8unorm', 'etc2-rgb8a1unorm', 'etc2-rgba8unorm'])(
  "random blocks of %s give Dawn's texels",
  async (format, { skip }) => {
    if (!dawn.has('texture-compression-etc2')) skip();
    const blocks = randomBlocks(format);
    const theirs = await dawn.read(format, blocks.data, blocks.width, blocks.height);
    expect(firstDifference((await decodeBlocks(blocks)).data, theirs)).toBe(-1);
  },
);

// SwiftShader divides the codes by 2048 or 1024, and adds 4 to signed ones as it does to unsigned ones.
test.for(['eac-r11unorm', 'eac-r11snorm', 'eac-rg11unorm', 'eac-rg11snorm'])(
  "random blocks of %s give SwiftShader's 11-bit codes",
  async (format, { skip }) => {
    if (!dawn.has('texture-compression-etc2') || !dawn.isSwiftShader()) skip();
    const blocks = randomBlocks(format);
    // It does not take a signed base of −128 as −127 either.
    blocks.data.set(blocks.data.map((byte, at) => (at % 8 === 0 && byte === 128 ? 0 : byte)));
    const { channels, encoding } = FORMATS[format];
    const [Codes, one, offset] = encoding === 'snorm' ? [Int16Array, 1024, 4] : [Uint16Array, 2048, 0];
    const ours = Array.from(
      new Codes((await decodeBlocks(blocks)).data.buffer as ArrayBuffer),
      (code) => Math.trunc(code / 32) + 0,
    );
    const values = (await dawn.sample(format, blocks.data, blocks.width, blocks.height)).filter(
      (_, at) => at % 4 < channels,
    );
    const isClamped = (code) => offset > 0 && Math.abs(code) >= 1019;
    const theirs = Array.from(values, (value, at) =>
      isClamped(ours[at]) ? ours[at] : Math.round(value * one) - offset,
    );
    expect(firstDifference(ours, theirs)).toBe(-1);
  },
);

test.each([
  // 8 × 60 − 8 × 2 × 10 = 320
  [60, 2, 3, 10_250],
  // A multiplier of 0 is one eighth: 8 × −127 + 9 = −1007
  [-128, 0, 7, -32_255],
  [127, 15, 7, 32_767],
  [-127, 15, 3, -32_767],
])(
  'signed EAC with base %i, multiplier %i and index %i of table 13 is %i',
  async (base, multiplier, index, code) => {
    const data = Uint8Array.of(base, 16 * multiplier + 13, index << 5, 0, 0, 0, 0, 0);
    const texels = await decodeBlocks({ format: 'eac-r11snorm', width: 1, height: 1, data });
    expect([...new Int16Array(texels.data.buffer)]).toEqual([code]);
  },
);

test('a block that ASTC forbids makes the file a broken one', async () => {
  const blocks = { format: 'astc-6x6-unorm', width: 6, height: 6, data: new Uint8Array(16) } as const;
  await expect(decodeBlocks(blocks)).rejects.toMatchObject({
    code: 'broken-file',
    message: expect.stringContaining('astc-6x6-unorm'),
  });
});
