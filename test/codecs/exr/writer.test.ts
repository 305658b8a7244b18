import { expect, test } from 'vitest';
import { writeExr } from '../../../codecs/exr/writer.ts';
import { CONTAINERS } from '../../../core/containers.ts';
import { noiseTexture } from '../../../fixtures/texture.ts';
import { readPicture } from '../read-picture.ts';

test.each(CONTAINERS.exr.formats)('%s comes back bit for bit, with its primaries', async (format) => {
  const texture = noiseTexture({ format, height: 35, primaries: 'acescg' });
  texture.images[0][0].data.fill(0xff, 9, 150);
  const { pieces, levels } = await writeExr(texture);
  const file = Buffer.concat(pieces);
  const { info, images } = await readPicture(file);
  expect([images, info.primaries]).toEqual([texture.images, 'acescg']);
  expect(levels).toEqual([{ width: 5, height: 35, layers: 1, offset: 0, byteLength: file.length }]);
});
