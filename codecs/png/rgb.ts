import type { Size } from '../../core/texture.ts';
import { loadSharp } from '../pictures/sharp-loader.ts';

/** A picture for people to look at, from three bytes a pixel. */
export async function pngOfRgb(pixels: Uint8Array, { width, height }: Size): Promise<Buffer> {
  const sharp = await loadSharp();
  return sharp(pixels, { raw: { width, height, channels: 3 }, limitInputPixels: false })
    .png()
    .toBuffer();
}
