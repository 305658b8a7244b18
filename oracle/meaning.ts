import { FORMATS } from '../core/formats.ts';
import type { Image } from '../core/texture.ts';
import { one } from './rounding.ts';
import { srgbToLinear } from './srgb.ts';
import { texelReader, type TexelReader } from './texels.ts';

/** Texels as a GPU's sampler gives them: sRGB decoded, and normalized codes scaled. */
export function meaningReader(image: Image): TexelReader {
  const format = FORMATS[image.format];
  const read = texelReader(image);
  return (x, y) =>
    read(x, y).map((stored, channel) => {
      const value = stored / one(format, channel);
      return format.encoding === 'srgb' && channel < 3 ? srgbToLinear(value) : value;
    });
}
