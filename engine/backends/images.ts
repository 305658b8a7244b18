// Making and copying images without holding up the event loop.

import { imageBytes, shapeOf, type Image, type Shape } from '../../core/texture.ts';
import { copyInPieces } from '../runtime/copies.ts';
import { buffersOf } from '../runtime/thread.ts';

/** Copies that a thread can be given. */
export async function copyImages(images: Iterable<Image>): Promise<Image[]> {
  const copies: Image[] = [];
  for (const image of images) copies.push({ ...image, data: await copyInPieces(image.data) });
  return copies;
}

/** A transfer list. */
export function imageBuffers(images: Image[]): ArrayBuffer[] {
  return buffersOf(images.map(({ data }) => data));
}

/** Layers one below the other, as one image. One layer is not copied. */
export async function stackImages(layers: Image[]): Promise<Image> {
  if (layers.length === 1) return layers[0];
  const tall = unwrittenImage({ ...layers[0], height: layers[0].height * layers.length });
  for (const [index, { data }] of layers.entries())
    await copyInPieces(data, tall.data.subarray(index * data.length));
  return tall;
}

/** For an image whose every byte is about to be written: it is not cleared first. */
export function unwrittenImage(shape: Shape): Image {
  return { ...shapeOf(shape), data: new Uint8Array(Buffer.allocUnsafeSlow(imageBytes(shape)).buffer) };
}
