import sharp from 'sharp';
import type { FormatName } from '../core/formats.ts';
import type { Image } from '../core/texture.ts';
import type { Result } from '../engine/index.ts';
import { noise, photoLike } from '../fixtures/content.ts';

/** Noise is the worst case for tables and caches, and a photo the usual one. */
const CONTENTS = { photo: photoLike, noise };
export type Content = keyof typeof CONTENTS;
export const CONTENT_NAMES = Object.keys(CONTENTS) as Content[];

const made = new Map<string, Image>();

export function image(content: Content, width: number, height: number): Image {
  const key = `${content} ${width} ${height}`;
  const found = made.get(key) ?? {
    format: 'rgba8unorm',
    width,
    height,
    data: CONTENTS[content](width, height, 1),
  };
  made.set(key, found);
  return found;
}

/** zlib's default level and adaptive filters, as an image editor saves. Level 0 is quick, for untimed uses. */
export function png({ width, height, data }: Image, compressionLevel = 6): Promise<Buffer> {
  const raw = { width, height, channels: 4 } as const;
  return sharp(data, { raw })
    .png({ compressionLevel, adaptiveFiltering: compressionLevel > 0 })
    .toBuffer();
}

export function assertClose(label: string, actual: Uint8Array, expected: Uint8Array, codes = 0): void {
  if (actual.length !== expected.length)
    throw new Error(`${label} has ${actual.length} bytes, not ${expected.length}`);
  if (Buffer.compare(actual, expected) === 0) return;
  const at = actual.findIndex((value, index) => Math.abs(value - expected[index]) > codes);
  if (at >= 0) throw new Error(`${label}: byte ${at} is ${actual[at]}, not ${expected[at]} ± ${codes}`);
}

export function rawOptions({ format, width, height }: Image): Record<string, unknown> {
  return { rawFormat: format, rawWidth: width, rawHeight: height };
}

/** The levels of a result in the raw container. */
export function levelsOf(result: Result, format: FormatName): Image[] {
  const bytes = result.bytes();
  return result.report.levels.map(({ width, height, offset, byteLength }) => {
    return { format, width, height, data: bytes.subarray(offset, offset + byteLength) };
  });
}
