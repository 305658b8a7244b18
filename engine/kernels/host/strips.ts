import { imageBytes, type Image } from '../../../core/texture.ts';

const STRIP_TEXELS = 2 ** 16;
const MAX_STRIP_ROWS = 4096;

/** Views of an image's rows, in whole blocks. */
export function stripsOf(image: Image, blockHeight: number, texels = STRIP_TEXELS): Image[] {
  const rows = blockHeight * Math.ceil(Math.min(MAX_STRIP_ROWS, texels / image.width) / blockHeight);
  const bytes = imageBytes({ ...image, height: rows });
  return Array.from({ length: Math.ceil(image.height / rows) }, (_, index) => ({
    ...image,
    height: Math.min(rows, image.height - index * rows),
    data: image.data.subarray(index * bytes, (index + 1) * bytes),
  }));
}
