import type { Size } from '../core/texture.ts';
import type { EncodedFile } from './codec.ts';

/** A file that is one level of one layer. */
export function oneImageFile({ width, height }: Size, file: Uint8Array): EncodedFile {
  return { pieces: [file], levels: [{ width, height, layers: 1, offset: 0, byteLength: file.length }] };
}
