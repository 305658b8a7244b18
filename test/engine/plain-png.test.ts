import sharp from 'sharp';
import { expect, test } from 'vitest';
import { readerFor } from '../../codecs/readers.ts';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { decodePlainPng } from '../../engine/cpu/plain-png.ts';
import { noise } from '../../fixtures/content.ts';
import { pngFile } from '../../fixtures/png.ts';

/** Random bytes under each filter in turn, starting with `first`, which meets the row of zeros above the image. */
function filtered(width, height, colourType, first = 0, chunks = {}) {
  const line = 1 + width * (colourType === 'rgb' ? 3 : 4);
  const lines = noise(line, Math.ceil(height / 4)).subarray(0, line * height);
  for (let y = 0; y < height; y++) lines[y * line] = (first + y) % 5;
  return pngFile({ width, height, colourType, chunks }, lines);
}

test.each([
  [1031, 1020, 'rgba', 4],
  [1031, 1020, 'rgb', 3],
  [16384, 65, 'rgb', 2],
  [65, 16384, 'rgba', 1],
])('%i×%i %s has the texels that sharp reads', async (width, height, colourType, first) => {
  const file = filtered(width, height, colourType, first);
  const { data } = await decodePlainPng(file);
  expect(Buffer.compare(data, await sharp(file).ensureAlpha().raw().toBuffer())).toBe(0);
});

test('damaged and unusual files are left to sharp', async () => {
  const file = filtered(1024, 1024, 'rgb');
  const flipped = (at) => file.map((byte, index) => (index === at ? ~byte : byte));
  const others = [
    file.subarray(0, 2e6),
    file.subarray(0, -12),
    flipped(1e6),
    flipped(file.length - 14),
    filtered(1024, 1024, 'rgb', 0, { tRNS: [0, 1, 0, 2, 0, 3] }),
    pngFile({ width: 1024, height: 1024 }, new Uint8Array(4097 * 1023)),
    pngFile({ width: 1024, height: 1024 }, new Uint8Array(4097 * 1025)),
    pngFile({ width: 1024, height: 1024 }, new Uint8Array(4097 * 1024).fill(5)),
  ];
  for (const [index, other] of others.entries())
    expect(await decodePlainPng(other), `${index}`).toBeUndefined();
  expect(await decodePlainPng(file)).toBeDefined();
});

test.each(['rgb', 'rgba'])('a plain %s header reads as it does through sharp', async (colourType) => {
  const inspect = (file) => readerFor(file).inspect(file, { limits: DEFAULT_LIMITS });
  const withText = filtered(1024, 1024, colourType, 0, { sRGB: [0], tEXt: Buffer.from('Title\0wall') });
  expect(await inspect(filtered(1024, 1024, colourType, 0, { sRGB: [0] }))).toEqual(await inspect(withText));
});
