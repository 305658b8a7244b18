import { expect, test } from 'vitest';
import { encodeTga, type TgaOptions } from '../../../fixtures/tga.ts';
import { readPicture } from '../read-picture.ts';

const read = (options: Partial<TgaOptions>) =>
  readPicture(encodeTga({ width: 2, height: 1, type: 2, bits: 32, descriptor: 0x28, data: [], ...options }));
const GREY = { height: 2, type: 3, bits: 8, descriptor: 0x20 };
const PALETTE = { type: 1, bits: 8, palette: { first: 5, bits: 32, data: [1, 2, 3, 4, 5, 6, 7, 8] } };

test.each([
  ['top left', { descriptor: 0x20, data: [1, 2, 2, 4] }],
  ['top right', { descriptor: 0x30, data: [2, 1, 4, 2] }],
  ['bottom left', { descriptor: 0, data: [2, 4, 1, 2] }],
  ['bottom right', { descriptor: 0x10, data: [4, 2, 2, 1] }],
  ['a run across rows', { type: 11, data: [0, 1, 129, 2, 0, 4] }],
])('%s is read from the top left', async (_, options) => {
  const { values } = await read({ ...GREY, ...options });
  expect(values()).toEqual([1, 2, 2, 4].flatMap((grey) => [grey, grey, grey, 255]));
});

test.each([
  [8, undefined, [0, 0], [0, 0], []],
  [0, undefined, [0, 9], [0, 9], ['alpha-guessed']],
  [0, undefined, [0, 0], [255, 255], ['alpha-guessed']],
  [0, 0, [0, 9], [255, 255], []],
  [0, 3, [0, 0], [0, 0], []],
])(
  '%i alpha bits and attributes type %s make alpha %j into %j',
  async (bits, attributesType, stored, alpha, codes) => {
    const { values, warnings } = await read({
      descriptor: bits,
      attributesType,
      data: stored.flatMap((a) => [1, 2, 3, a]),
    });
    expect([values(), warnings]).toEqual([alpha.flatMap((a) => [3, 2, 1, a]), codes]);
  },
);

test('the extension area marks premultiplied alpha', async () => {
  expect((await read({ width: 1, data: [1, 2, 3, 4], attributesType: 4 })).info.premultiplied).toBe(true);
});

test.each([
  [0, 255],
  [1, 0],
])('16-bit colour with %i alpha bits', async (descriptor, alpha) => {
  expect((await read({ bits: 16, descriptor, data: [0, 0xfc, 0x1f, 0x02] })).values()).toEqual([
    255,
    0,
    0,
    255,
    0,
    132,
    255,
    alpha,
  ]);
});

test('a palette starts at its first index', async () => {
  expect((await read({ ...PALETTE, data: [6, 5] })).values()).toEqual([7, 6, 5, 8, 3, 2, 1, 4]);
});

test.each([
  ['outside its palette', { ...PALETTE, data: [4, 5] }],
  ['need at least', { width: 16_384, height: 16_384, type: 10, data: [255, 1, 2, 3, 4] }],
  ['ends before', { type: 10, data: [0, 1, 2, 3, 4] }],
])('broken: %s', async (cause, options) => {
  await expect(read(options)).rejects.toMatchObject({
    code: 'broken-file',
    message: expect.stringContaining(cause),
  });
});
