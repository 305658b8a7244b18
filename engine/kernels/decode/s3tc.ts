// BC1 to BC3. A colour between the endpoints is the 8-bit code nearest to the exact one.

import { storesAlpha, type Format } from '../../../core/formats.ts';
import { rgba, setAlphas, widened, type BlockDecoder } from './block.ts';
import { rampDecoder } from './rgtc.ts';

function colorOf(word: number): number {
  return rgba(widened(word >> 11, 5), widened((word >> 5) & 63, 6), widened(word & 31, 5), 255);
}

/** One step of `steps` from `near` towards `far`. */
function between(near: number, far: number, steps: number): number {
  let color = 255 << 24;
  for (let shift = 0; shift < 24; shift += 8) {
    const sum = (steps - 1) * ((near >> shift) & 255) + ((far >> shift) & 255);
    color |= ((sum + 1) / steps) << shift;
  }
  return color;
}

/** `black` is BC1's fourth colour where its endpoints rise. BC2 and BC3 have none. */
export function colorDecoder(black?: number): BlockDecoder {
  const palette = new Int32Array(4);
  return (file, at, texels) => {
    const first = file.getUint16(at, true);
    const second = file.getUint16(at + 2, true);
    const hasBlack = black !== undefined && first <= second;
    palette[0] = colorOf(first);
    palette[1] = colorOf(second);
    palette[2] = between(palette[0], palette[1], hasBlack ? 2 : 3);
    palette[3] = hasBlack ? black : between(palette[1], palette[0], 3);
    const indices = file.getInt32(at + 4, true);
    for (let texel = 0; texel < 16; texel++) texels[texel] = palette[(indices >> (2 * texel)) & 3];
  };
}

function decodeNibbles(file: DataView, at: number, alphas: Int32Array): void {
  for (let texel = 0; texel < 16; texel++)
    alphas[texel] = widened((file.getUint8(at + (texel >> 1)) >> (4 * (texel & 1))) & 15, 4);
}

export function s3tcDecoder(format: Format): BlockDecoder {
  if (format.codec === 'bc1') return colorDecoder(rgba(0, 0, 0, storesAlpha(format) ? 0 : 255));
  const decodeColors = colorDecoder();
  const decodeAlphas = format.codec === 'bc2' ? decodeNibbles : rampDecoder(false);
  const alphas = new Int32Array(16);
  return (file, at, texels) => {
    decodeAlphas(file, at, alphas);
    decodeColors(file, at + 8, texels);
    setAlphas(texels, alphas);
  };
}
