import sharp from 'sharp';
import { expect, test } from 'vitest';
import { encodeBmp, type BmpFields } from '../../../fixtures/bmp.ts';
import { readPicture } from '../read-picture.ts';

/** Colour n has n in red. */
const palette = (count) => Array.from({ length: count }, (_, index) => [9, 8, index]);
const read = (fields: Partial<BmpFields>, data, options = {}) =>
  readPicture(encodeBmp({ width: 1, height: 1, bits: 24, ...fields }, data), options);
const reds = async (fields, data) => (await read(fields, data)).values().filter((_, at) => at % 4 === 0);

test.each([12, 16, 40, 52, 56, 64, 108, 124])(
  'a header of %i bytes, with a palette and without',
  async (headerBytes) => {
    const plain = await read({ headerBytes, height: 2 }, [1, 2, 3, 0, 4, 5, 6, 0]);
    expect(plain.values()).toEqual([6, 5, 4, 255, 3, 2, 1, 255]);
    expect(plain.info).toMatchObject({
      fileType: 'bmp',
      hasAlpha: false,
      declaresFormat: false,
      warnings: [],
    });
    expect((await read({ headerBytes, bits: 8, palette: palette(3) }, [2, 0, 0, 0])).values()).toEqual([
      2, 8, 9, 255,
    ]);
  },
);

test('a negative height has the top row first, and the last row needs no padding', async () => {
  expect(await reds({ height: -2 }, [0, 0, 1, 0, 0, 0, 2])).toEqual([1, 2]);
});

test.each([
  [1, [0b101_00000], [1, 0, 1]],
  [2, [0b11_01_10_00], [3, 1, 2]],
  [4, [0xa1, 0xf0], [10, 1, 15]],
])('indices of %i bits', async (bits, data, expected) => {
  expect(await reds({ width: 3, bits, palette: palette(2 ** bits) }, data)).toEqual(expected);
});

test.each([
  [{ bits: 16 }, [0x03, 0xfc], [255, 0, 24, 255]],
  [{ bits: 16, compression: 3, masks: [0xf800, 0x7e0, 0x1f] }, [0x03, 0xfc], [255, 130, 24, 255]],
  [
    { bits: 16, compression: 3, headerBytes: 56, masks: [0xf00, 0xf0, 0xf, 0xf000] },
    [0x34, 0x12],
    [34, 51, 68, 17],
  ],
  [
    { bits: 32, compression: 3, headerBytes: 124, masks: [0xff00_0000, 0xff_0000, 0xff00, 0xff] },
    [0, 2, 3, 4],
    [4, 3, 2, 0],
  ],
  [{ bits: 32, compression: 6, masks: [0xff, 0xff00, 0xff_0000, 0xff00_0000] }, [1, 2, 3, 4], [1, 2, 3, 4]],
  [
    { bits: 32, compression: 3, masks: [0x3ff0_0000, 0xf_fc00, 0x3ff] },
    [1, 0, 0xf0, 0x3f],
    [65_535, 0, 64, 65_535],
  ],
])('the masks of %j', async (fields, data, expected) => {
  expect((await read(fields, data)).values()).toEqual(expected);
});

test.each([
  [[0, 0], {}, [255, 255], []],
  [[255, 255], {}, [255, 255], []],
  [[0, 200], {}, [0, 200], ['alpha-guessed']],
  [[0, 200], { inputAlpha: 'straight' }, [0, 200], []],
  [[0, 200], { alpha: 'opaque' }, [255, 255], []],
])(
  'the undeclared fourth bytes %j, under %j, give the alphas %j',
  async (spare, options, alphas, expected) => {
    const { values, warnings } = await read(
      { width: 2, bits: 32 },
      spare.flatMap((byte) => [1, 2, 3, byte]),
      options,
    );
    expect([values().filter((_, at) => at % 4 === 3), warnings]).toEqual([alphas, expected]);
  },
);

test.each([
  [
    'runs and literals of 8 bits',
    8,
    [2, 5, 0, 3, 1, 2, 3, 0, 0, 0, 5, 7, 0, 1],
    [7, 7, 7, 7, 7, 5, 5, 1, 2, 3],
  ],
  [
    'runs and literals of 4 bits',
    4,
    [5, 0x12, 0, 0, 0, 5, 0x34, 0x56, 0x70, 0, 0, 1],
    [3, 4, 5, 6, 7, 1, 2, 1, 2, 1],
  ],
  ['a skip, and an early end', 8, [1, 4, 0, 2, 2, 1, 1, 6, 0, 1], [0, 0, 0, 6, 0, 4, 0, 0, 0, 0]],
  ['coded padding, and no mark at the end', 8, [8, 1, 0, 0, 8, 2], [2, 2, 2, 2, 2, 1, 1, 1, 1, 1]],
])('%s', async (_, bits, data, expected) => {
  expect(
    await reds({ width: 5, height: 2, bits, compression: bits === 8 ? 1 : 2, palette: palette(8) }, data),
  ).toEqual(expected);
});

test('an embedded profile is kept, and warned about', async () => {
  const picture = sharp({ create: { width: 1, height: 1, channels: 3, background: 'red' } }).withIccProfile(
    'p3',
  );
  const icc = new Uint8Array((await sharp(await picture.png().toBuffer()).metadata()).icc!);
  const { info, warnings } = await read({ headerBytes: 124, icc }, [1, 2, 3, 0]);
  expect([info.icc, warnings]).toEqual([icc, ['icc-ignored']]);
});

const RLE = { bits: 8, compression: 1, palette: palette(2) };

test.each([
  [{ bits: 0, compression: 5 }, [], 'unsupported-file', 'wraps a PNG'],
  [{ headerBytes: 64, compression: 4 }, [], 'unsupported-file', 'OS/2'],
  [{ bits: 64 }, [], 'unsupported-file', '64 bits'],
  [{ width: -1 }, [], 'broken-file', 'size is -1x1'],
  [{ height: 2 }, [1, 2, 3, 0], 'broken-file', 'need at least 7 bytes'],
  [{ bits: 8 }, [0], 'broken-file', 'palette is missing'],
  [{ bits: 8, palette: palette(2) }, [2], 'broken-file', 'colour 2 of a palette of 2'],
  [{ bits: 16, compression: 3, masks: [0x5, 0x10, 0x20] }, [0, 0], 'broken-file', 'masks are 5, 10, 20'],
  [{ ...RLE, height: 2 }, [1, 0, 0, 0], 'broken-file', 'runs end in row 1 of 2'],
  [RLE, [9, 0, 0, 1], 'broken-file', 'past the end of row 0'],
  [{ ...RLE, width: 16_000, height: 16_000 }, [0, 1], 'broken-file', 'need at least'],
])('%j with %j is refused as %s', async (fields, data, code, cause) => {
  await expect(read(fields, data)).rejects.toMatchObject({ code, message: expect.stringContaining(cause) });
});
