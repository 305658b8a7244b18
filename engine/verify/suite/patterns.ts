// The suite's images. They depend on nothing but their arguments, so that digests compare across machines.

import { FORMATS, isFloat, type Format, type FormatName } from '../../../core/formats.ts';
import { createImage, type Size } from '../../../core/texture.ts';
import { highest, lowest, power, quantize } from '../../../oracle/rounding.ts';
import { texelWriter } from '../../../oracle/texels.ts';

export type Pattern = 'constant' | 'random' | 'edge' | 'tiles' | 'bits' | 'codes';

export interface Extent extends Size {
  layers: number;
}

/** `depth`: floats lie from 0 to 1. */
export type Range = 'any' | 'depth';

export const TILE = 64;
const PALETTE_TEXELS = 4096;
const palettes = new Map<string, Uint8Array>();

export function hash(value: number): number {
  const first = Math.imul(value ^ (value >>> 15) ^ 0x68e31da4, 0x9e3779b1);
  const second = Math.imul(first ^ (first >>> 14), 0x85ebca77);
  return (second ^ (second >>> 16)) >>> 0;
}

/** A quarter of the codes lie at the ends of their range, and a quarter of the floats spread over 24 binades. */
function randomChannel(format: Format, channel: number, range: Range, seed: number): number {
  const [kind, unit] = [hash(2 * seed) % 8, hash(2 * seed + 1) / 2 ** 32];
  if (!isFloat(format)) {
    const [low, high] = [lowest(format, channel), highest(format, channel)];
    if (kind > 1) return low + Math.floor(unit * (high - low + 1));
    return kind === 0 ? low + Math.floor(2 * unit) : high - Math.floor(2 * unit);
  }
  if (channel === 3 || range === 'depth') return kind < 2 ? kind : unit;
  return kind < 2 ? (1 + unit) * power((hash(seed + 2 ** 20) % 24) - 14) : 16 * unit - 4;
}

/** Random texels. The first is of middling value, so that any other can win a fold against it. */
function paletteOf(name: FormatName, range: Range): Uint8Array {
  const known = palettes.get(name + range);
  if (known) return known;
  const format = FORMATS[name];
  const image = createImage({ format: name, width: PALETTE_TEXELS, height: 1 });
  const write = texelWriter(image);
  for (let x = 0; x < PALETTE_TEXELS; x++) {
    const texel = format.bits.map((_, c) =>
      x === 0 ? 0.4 * (isFloat(format) ? 1 : highest(format, c)) : randomChannel(format, c, range, 4 * x + c),
    );
    write(x, 0, quantize(format, texel));
  }
  palettes.set(name + range, image.data);
  return image.data;
}

/** Which texel of the palette lies at a place. Rows count on through the layers. */
function chooser(pattern: Pattern, { width, height }: Extent): (x: number, row: number) => number {
  const random = (x: number, row: number): number => hash(row * width + x) % PALETTE_TEXELS;
  const layerOf = (row: number): number => Math.floor(row / height);
  switch (pattern) {
    case 'constant':
      return (_, row) => 1 + layerOf(row);
    case 'edge':
      return (x, row) =>
        (width > 1 && x === width - 1) || (height > 1 && row % height === height - 1) ? random(x, row) : 0;
    case 'tiles':
      return (x, row) =>
        random(Math.floor(x / TILE), layerOf(row) * height + Math.floor((row % height) / TILE));
    default:
      return random;
  }
}

/** Raw texels. `bits` takes in NaN, Inf and denormals, and `codes` counts through every 16-bit word. */
export function patternBytes(
  format: FormatName,
  extent: Extent,
  pattern: Pattern,
  range: Range = 'any',
): Uint8Array {
  const { width, height, layers } = extent;
  const { data } = createImage({ format, width, height: height * layers });
  if (pattern === 'bits') return data.map((_, at) => hash(at));
  if (pattern === 'codes') return data.map((_, at) => at >> (at % 2 === 0 ? 1 : 9));
  const { bytes } = FORMATS[format];
  const palette = paletteOf(format, range);
  const choose = chooser(pattern, extent);
  let at = 0;
  for (let row = 0; row < height * layers; row++) {
    for (let x = 0; x < width; x++) {
      const start = choose(x, row) * bytes;
      for (let byte = 0; byte < bytes; byte++) data[at++] = palette[start + byte];
    }
  }
  return data;
}
