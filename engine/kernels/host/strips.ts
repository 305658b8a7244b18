import { imageBytes, type Image } from '../../../core/texture.ts';

/** Basis Universal takes under a second for one. */
const STRIP_TEXELS = 2 ** 16;
const MAX_STRIP_ROWS = 4096;

/** Views of an image's rows. They depend on its size alone, so blocks do not depend on the number of threads. */
export function stripsOf(image: Image, blockHeight = 4): Image[] {
  const rows = blockHeight * Math.ceil(Math.min(MAX_STRIP_ROWS, STRIP_TEXELS / image.width) / blockHeight);
  const bytes = imageBytes({ ...image, height: rows });
  return Array.from({ length: Math.ceil(image.height / rows) }, (_, index) => ({
    ...image,
    height: Math.min(rows, image.height - index * rows),
    data: image.data.subarray(index * bytes, (index + 1) * bytes),
  }));
}
