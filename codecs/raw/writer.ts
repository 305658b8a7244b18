import type { LevelInfo } from '../../core/report.ts';
import type { Texture } from '../../core/texture.ts';
import type { EncodedFile, Writer } from '../codec.ts';

/** Levels largest first, layers inside a level, with no header and no padding. */
export async function writeRaw({ images }: Texture): Promise<EncodedFile> {
  const levels: LevelInfo[] = [];
  let offset = 0;
  for (const layers of images) {
    const [{ width, height, data }] = layers;
    const byteLength = data.length * layers.length;
    levels.push({ width, height, layers: layers.length, offset, byteLength });
    offset += byteLength;
  }
  return {
    pieces: images.flat().map((image) => image.data),
    levels,
  };
}

export const writer: Writer = { blocking: false, write: writeRaw };
