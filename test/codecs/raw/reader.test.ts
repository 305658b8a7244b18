import { expect, test } from 'vitest';
import type { RawLayout } from '../../../codecs/codec.ts';
import { readPicture } from '../read-picture.ts';

const read = (bytes: Uint8Array, layout: Partial<RawLayout>) =>
  readPicture(bytes, { raw: { format: 'r8unorm', width: 2, height: 2, layers: 1, ...layout } });
const counting = (length: number) => Uint8Array.from({ length }, (_, i) => i);

test('tight layers are views of the input, aligned or not', async () => {
  const bytes = counting(17).subarray(1);
  const { info, images } = await read(bytes, { format: 'depth16unorm', layers: 2 });
  expect(info).toMatchObject({
    fileType: 'raw',
    format: 'r16unorm',
    layers: 2,
    array: true,
    declaresFormat: true,
  });
  expect(images[0].map(({ data }) => [data.buffer === bytes.buffer, data.byteOffset, data.length])).toEqual([
    [true, 1, 8],
    [true, 9, 8],
  ]);
});

test.each([20, 17])('a row pitch is read from %i bytes', async (length) => {
  const { images } = await read(counting(length), { layers: 2, rowPitch: 5 });
  expect(images[0].map(({ data }) => data.join())).toEqual(['0,1,5,6', '10,11,15,16']);
});

test('24-bit depth is the low bits of a word', async () => {
  const words = Uint32Array.of(0xab00_0000, 0xff00_0001, 0x80_0000, 0x12ff_ffff);
  const { values } = await read(new Uint8Array(words.buffer), { format: 'depth24plus-stencil8' });
  expect(values()).toEqual([0, Math.fround(1 / 0xff_ffff), Math.fround(0x80_0000 / 0xff_ffff), 1]);
  expect(words[0]).toBe(0xab00_0000);
});

test.each([
  [5, {}, /has 5 bytes, but 4 are needed/],
  [8, { rowPitch: 5 }, /has 8 bytes, but 10 or 7 are needed/],
  [258, {}, /rawRowPitch of 256 would fit/],
  [32, { format: 'depth32float-stencil8' }, /16 are needed.*depth aspect alone/],
  [4, { rowPitch: 1 }, /rawRowPitch 1 is less than the 2 bytes/],
] as const)('%i bytes do not fit %j', async (length, layout, message) => {
  await expect(read(counting(length), layout)).rejects.toMatchObject({
    code: 'bad-option',
    message: expect.stringMatching(message),
  });
});
