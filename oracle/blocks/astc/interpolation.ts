// From two 8-bit endpoint values and a weight to a texel's code. ASTC interpolates in 16 bits.

import type { Format } from '../../../core/formats.ts';
import { interpolate } from '../bptc.ts';

/** How one channel is decoded. */
export interface DecodeMode {
  /** An endpoint's value in 16 bits. */
  expand(value: number): number;
  /** The 8-bit code of a 16-bit result. */
  code(result: number): number;
}

/** An illegal texel is this very array, which tells it from a texel that is magenta by right. */
export const ERROR_COLOR = [255, 0, 255, 255];

export const UNORM8: DecodeMode = { expand: (value) => 257 * value, code: (result) => result >> 8 };

const SRGB: DecodeMode = { ...UNORM8, expand: (value) => 256 * value + 128 };

/** The result is in 65536ths, and a half keeps its top 11 significant bits. The code is the one nearest to that half. */
const FLOAT16: DecodeMode = {
  ...UNORM8,
  code(result) {
    const dropped = Math.max(32 - Math.clz32(result) - 11, 0);
    const half = result === 65535 ? 1 : ((result >> dropped) << dropped) / 65536;
    return Math.round(255 * half);
  },
};

/**
 * For R, G, B and A. A GPU decodes every channel of ASTC to a half, but for sRGB colour. A transcoder decodes UASTC to
 * 8 bits, whatever the file's label says.
 */
export function decodeModes({ codec, encoding }: Format): DecodeMode[] {
  if (codec === 'uastc') return [UNORM8, UNORM8, UNORM8, UNORM8];
  const color = encoding === 'srgb' ? SRGB : FLOAT16;
  return [color, color, color, FLOAT16];
}

export function interpolated(mode: DecodeMode, first: number, second: number, weight: number): number {
  return mode.code(interpolate(mode.expand(first), mode.expand(second), weight));
}
