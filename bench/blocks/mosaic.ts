// Large images of real content. Encoders stop early on easy blocks, so a generated image would misjudge them.

import { FORMATS } from '../../core/formats.ts';
import { createImage, rowBytes, type Image } from '../../core/texture.ts';
import { photoLike } from '../../fixtures/content.ts';
import { one, quantize } from '../../oracle/rounding.ts';
import { texelWriter } from '../../oracle/texels.ts';
import { CROP_SIDE, CROPS, missingFiles, readCrop, type CropName } from './crops.ts';

export const OPAQUE_CROPS: CropName[] = ['photo', 'bark', 'leather', 'orm'];

/** Each column of tiles starts this much lower in its crops, so that a PNG finds no repeats nearby. */
const STAGGER = 64;

/** A photo-like image with a crop's channels. Its alpha is another image's red. */
function standIn(name: CropName): Image {
  const { format, channels } = CROPS[name];
  const image = createImage({ format, width: CROP_SIDE, height: CROP_SIDE });
  const [colors, alphas] = [1, 2].map((seed) => photoLike(CROP_SIDE, CROP_SIDE, seed));
  const [write, texels] = [texelWriter(image), FORMATS[format]];
  for (let at = 0; at < CROP_SIDE ** 2; at++) {
    const codes = [...colors.subarray(4 * at, 4 * at + 3), channels === 'rgba' ? alphas[4 * at] : 255];
    const values = codes.slice(0, texels.channels).map((code) => (code / 255) * one(texels, 0));
    write(at % CROP_SIDE, Math.floor(at / CROP_SIDE), quantize(texels, values));
  }
  return image;
}

/** The crops in turn, over a square whose side is a multiple of theirs. `content` says what it holds. */
export async function mosaic(names: CropName[], side: number): Promise<{ image: Image; content: string }> {
  const present = names.filter((name) => missingFiles([name]).length === 0);
  const tiles = present.length > 0 ? await Promise.all(present.map(readCrop)) : [standIn(names[0])];
  const image = createImage({ format: tiles[0].format, width: side, height: side });
  const length = rowBytes(tiles[0]);
  for (let y = 0; y < side; y++) {
    for (let column = 0; column < side / CROP_SIDE; column++) {
      const { data } = tiles[(column + Math.floor(y / CROP_SIDE)) % tiles.length];
      const start = length * ((y + STAGGER * column) % CROP_SIDE);
      image.data.set(data.subarray(start, start + length), y * rowBytes(image) + column * length);
    }
  }
  return { image, content: present.length > 0 ? `tiles of ${present.join(', ')}` : 'generated tiles' };
}
