import sharp from 'sharp';
import { expect, test } from 'vitest';
import { blockUnusedLoaders } from '../../../codecs/pictures/sharp-loader.ts';
import { readPicture } from '../read-picture.ts';

test('blocking leaves only the loaders that we use', async () => {
  blockUnusedLoaders();
  const image = sharp({ create: { width: 8, height: 8, channels: 3, background: 'red' } });
  for (const type of ['png', 'jpeg', 'webp', 'avif', 'tiff', 'gif'] as const) {
    expect((await readPicture(await image.clone().toFormat(type).toBuffer())).info.fileType).toBe(type);
  }
  const svg = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>');
  await expect(sharp(svg).metadata()).rejects.toThrow('unsupported image format');
});
