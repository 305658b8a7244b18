import { imageBytes, type Image } from '../../../core/texture.ts';

/** Basis Universal takes under a second for one. */
const STRIP_TEXELS = 2 ** 16;
const MAX_STRIP_ROWS = 4096;
/** A multiple of every block's height. */
const ROW_ALIGNMENT = 4;

/** Views of an image's rows. They depend on its size alone, so blocks do not depend on the number of threads. */
export function stripsOf(image: Image): Image[] {
  const rows = Math.min(
    MAX_STRIP_ROWS,
    ROW_ALIGNMENT * Math.ceil(STRIP_TEXELS / ROW_ALIGNMENT / image.width),
  );
  const bytes = imageBytes({ ...image, height: rows });
  return Array.from({ length: Math.ceil(image.height / rows) }, (_, index) => ({
    ...image,
    height: Math.min(rows, image.height - index * rows),
    data: image.data.subarray(index * bytes, (index + 1) * bytes),
  }));
}
