import type { LevelInfo } from '../../core/report.ts';
import type { Texture } from '../../core/texture.ts';
import type { EncodedFile, Writer } from '../codec.ts';

/** Levels largest first, layers or slices inside a level, with no header and no padding. */
export async function writeRaw({ images, depth }: Texture): Promise<EncodedFile> {
  const levels: LevelInfo[] = [];
  let offset = 0;
  for (const layers of images) {
    const [{ width, height, data }] = layers;
    const byteLength = data.length * layers.length;
    const counts = depth ? { depth: layers.length, layers: 1 } : { layers: layers.length };
    levels.push({ width, height, ...counts, offset, byteLength });
    offset += byteLength;
  }
  return {
    pieces: images.flat().map((image) => image.data),
    levels,
  };
}

export const writer: Writer = { blocking: false, write: writeRaw };
