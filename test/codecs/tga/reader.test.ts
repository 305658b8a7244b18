import { expect, test } from 'vitest';
import { encodeTga, type TgaOptions } from '../../../fixtures/tga.ts';
import { readPicture } from '../read-picture.ts';

const read = (options: Partial<TgaOptions>, given = {}) =>
  readPicture(
    encodeTga({ width: 2, height: 1, type: 2, bits: 32, descriptor: 0x28, data: [], ...options }),
    given,
  );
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
  [0, 0, [0, 9], [255, 255], ['alpha-ignored']],
  [0, 1, [9, 9], [255, 255], ['alpha-ignored']],
  [0, 0, [0, 0], [255, 255], []],
  [0, 0, [255, 255], [255, 255], []],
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

test.each([
  ['32-bit colour', { data: [1, 2, 3, 0, 1, 2, 3, 9] }, [0, 9]],
  ['runs', { width: 3, type: 10, data: [129, 1, 2, 3, 255, 0, 1, 2, 3, 9] }, [255, 255, 9]],
  ['grey', { type: 3, bits: 16, data: [7, 255, 7, 9] }, [255, 9]],
  ['a palette', { ...PALETTE, type: 9, data: [1, 6, 5] }, [8, 4]],
  ['16-bit colour', { bits: 16, attributesType: undefined, data: [0, 0xfc, 0x1f, 0x7f] }, [255, 0]],
  ['16-bit colour of type alpha', { bits: 16, attributesType: 3, data: [0, 0, 0, 0x80] }, [0, 255]],
])('a mask in the spare bits of %s is kept on request, and warned of otherwise', async (_, file, mask) => {
  const outcome = async (given) => {
    const { values, warnings, info } = await read({ descriptor: 0x20, attributesType: 0, ...file }, given);
    return [values().filter((__, i) => i % 4 === 3), warnings, info.revisions];
  };
  const opaque = mask.map(() => 255);
  expect(await outcome({})).toEqual([opaque, ['alpha-ignored'], undefined]);
  expect(await outcome({ alpha: 'opaque' })).toEqual([opaque, [], undefined]);
  expect(await outcome({ inputAlpha: 'straight' })).toEqual([mask, [], ['tga-mask/1']]);
});

test.each([
  { data: [1, 2, 3, 0, 1, 2, 3, 0] },
  { bits: 16, data: [0xff, 0x7f, 0x1f, 0x02] },
  { bits: 15, data: [0, 0x80, 0, 0] },
])('spare bits with no mask stay opaque under inputAlpha: %j', async (file) => {
  const { info, values } = await read(
    { descriptor: 0, attributesType: 0, ...file },
    { inputAlpha: 'straight' },
  );
  expect([values()[3], values()[7], info.hasAlpha, info.revisions]).toEqual([255, 255, false, undefined]);
});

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
