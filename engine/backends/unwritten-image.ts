import { imageBytes, type Image, type Shape } from '../../core/texture.ts';

/** For an image whose every byte is about to be written: it is not cleared first. */
export function unwrittenImage({ format, width, height }: Shape): Image {
  const { buffer } = Buffer.allocUnsafeSlow(imageBytes({ format, width, height }));
  return { format, width, height, data: new Uint8Array(buffer) };
}
