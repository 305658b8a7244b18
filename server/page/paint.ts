// Fills a canvas pixel by pixel, so that the cost follows the screen and not the texture.

import type { Frame } from './camera.ts';
import type { Picture } from './texels.ts';

/** The four bytes of a pixel, for the index of a texel. */
export type Palette = (index: number) => number;

/** Works out a texel's colour when it is first seen. That keeps a drag smooth. */
export function paletteOf({ width, height, layers }: Picture, colorAt: (index: number) => number[]): Palette {
  const pixels = new Uint32Array(width * height * layers);
  const bytes = new Uint8ClampedArray(pixels.buffer);
  const known = new Uint8Array(pixels.length);
  return (index) => {
    if (!known[index]) {
      const color = colorAt(index);
      for (let channel = 0; channel < 4; channel++) bytes[4 * index + channel] = color[channel];
      known[index] = 1;
    }
    return pixels[index];
  };
}

/** The first `split` columns take their colours from `left`. */
export function paint(
  canvas: HTMLCanvasElement,
  frame: Frame,
  right: Palette,
  left = right,
  split = 0,
): void {
  const { width, height } = frame;
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++)
      pixels[y * width + x] = (x < split ? left : right)(frame.texelUnder(x, y));
  }
  Object.assign(canvas, { width, height });
  canvas.getContext('2d')!.putImageData(image, 0, 0);
}
