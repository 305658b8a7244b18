// Images on their way to and from a thread.

import type { Image } from '../../core/texture.ts';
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
