import sharp from 'sharp';
import { expect, test } from 'vitest';
import { noise } from '../../../fixtures/content.ts';
import { readPicture } from '../read-picture.ts';

const TEXELS = [255, 0, 0, 255, 0, 0, 0, 0, 0, 255, 0, 255, 0, 0, 255, 255];
const gifOf = (texels, raw, options = {}) =>
  sharp(Buffer.from(texels), { raw: { channels: 4, ...raw } })
    .gif(options)
    .toBuffer();

test.each([false, true])('its clear colour is alpha; interlaced: %s', async (progressive) => {
  const { info, values } = await readPicture(await gifOf(TEXELS, { width: 1, height: 4 }, { progressive }));
  expect(info).toMatchObject({ fileType: 'gif', format: 'rgba8unorm', hasAlpha: true, warnings: [] });
  expect(values()).toEqual(TEXELS);
});

test('only the first frame is read', async () => {
  const { values, warnings } = await readPicture(await gifOf(TEXELS, { width: 2, height: 2, pageHeight: 1 }));
  expect([values(), warnings]).toEqual([TEXELS.slice(0, 8), ['frames-ignored']]);
});

test('a missing trailer, or bytes after it, do no harm', async () => {
  const file = await gifOf(TEXELS, { width: 2, height: 2 });
  for (const bytes of [file.subarray(0, -1), Buffer.concat([file, Buffer.from('more')])])
    expect((await readPicture(bytes)).values()).toEqual(TEXELS);
});

test('a first frame that is smaller than the picture is never taken for all of it', async () => {
  const file = await gifOf(TEXELS, { width: 2, height: 2 });
  file.writeUInt16LE(3, 6);
  expect((await readPicture(file)).values()).toEqual([
    ...TEXELS.slice(0, 8),
    0,
    0,
    0,
    0,
    ...TEXELS.slice(8),
    0,
    0,
    0,
    0,
  ]);
  file.writeUInt16LE(3000, 6);
  await expect(readPicture(file)).rejects.toThrow('does not fill its 3000x2');
});

test('a file that is cut short is broken', async () => {
  const file = await gifOf(noise(64, 64, 1), { width: 64, height: 64 });
  for (const length of [8, 900, file.length - 200])
    await expect(readPicture(file.subarray(0, length))).rejects.toMatchObject({ code: 'broken-file' });
});
