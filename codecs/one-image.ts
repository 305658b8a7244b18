// The two ends of writing a container that holds a single image.

import { CONTAINERS, type ContainerName } from '../core/containers.ts';
import { TexkilnError } from '../core/errors.ts';
import type { Image, Size, Texture } from '../core/texture.ts';
import type { EncodedFile } from './codec.ts';

export function onlyImage({ format, images }: Texture, container: ContainerName): Image {
  const { formats } = CONTAINERS[container];
  if (formats && !formats.includes(format)) {
    throw new TexkilnError(
      'bad-option',
      `${container} cannot hold ${format}; use ktx2, or one of these formats: ${formats.join(', ')}`,
    );
  }
  const all = images.flat();
  if (all.length !== 1) {
    throw new TexkilnError(
      'bad-option',
      `${container} holds one level of one layer, not ${all.length} images; use ktx2`,
    );
  }
  return all[0];
}

export function oneImageFile({ width, height }: Size, file: Uint8Array): EncodedFile {
  return {
    pieces: [file],
    levels: [{ width, height, layers: 1, offset: 0, byteLength: file.length }],
  };
}
