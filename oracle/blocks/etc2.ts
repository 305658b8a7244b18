// ETC2 and unsigned EAC, from the Khronos Data Format Specification. A block is one big-endian number of 64 bits, and its
// texels are numbered in columns.

import { clamp } from '../rounding.ts';
import { bitReader, signExtended, TEXELS, widened } from './bits.ts';

/** The small and the large modifier of each table. */
export const INTENSITIES = [
  [2, 8],
  [5, 17],
  [9, 29],
  [13, 42],
  [18, 60],
  [24, 80],
  [33, 106],
  [47, 183],
];
const DISTANCES = [3, 6, 11, 16, 23, 32, 41, 64];

/** For indices 0 to 3. Each of the next four is 1 less than the size of one of these. */
const EAC_TABLES = `
  3 6 9 15, 3 7 10 13, 2 5 8 13, 2 4 6 13, 3 6 8 12, 3 7 9 11, 4 7 8 11, 3 5 8 11,
  2 6 8 10, 2 5 8 10, 2 4 8 10, 2 5 7 10, 3 4 7 10, 1 2 3 10, 4 6 8 9, 3 5 7 9`
  .split(',')
  .map((row) => row.trim().split(' ').map(Number))
  .map((sizes) => [...sizes.map((size) => -size), ...sizes.map((size) => size - 1)]);

/** Joins ranges of bits, each given as its highest and its lowest. */
type Fields = (...ranges: number[]) => number;

function fieldsOf(block: Uint8Array): Fields {
  const lowestFirst = Uint8Array.from(block.subarray(0, 8)).toReversed();
  return (...ranges) => {
    let value = 0;
    for (let at = 0; at < ranges.length; at += 2) {
      const width = ranges[at] - ranges[at + 1] + 1;
      value = (value << width) | bitReader(lowestFirst, ranges[at + 1])(width);
    }
    return value;
  };
}

function columnOrder(texel: number): number {
  return 4 * (texel % 4) + Math.floor(texel / 4);
}

export function moved(color: number[], amount: number): number[] {
  return color.map((code) => clamp(code + amount, 0, 255));
}

function painted(bits: Fields, paletteOf: (texel: number) => number[][]): number[][] {
  return TEXELS.map((texel) => {
    const place = columnOrder(texel);
    return paletteOf(texel)[bits(place + 16, place + 16, place, place)];
  });
}

function twoSubblocks(bits: Fields, codes: number[][], width: number): number[][] {
  const palettes = [bits(39, 37), bits(36, 34)].map((table, subblock) => {
    const color = codes[subblock].map((code) => widened(code, width));
    const [small, large] = INTENSITIES[table];
    return [small, large, -small, -large].map((amount) => moved(color, amount));
  });
  const flipped = bits(32, 32) === 1;
  return painted(bits, (texel) => palettes[(flipped ? texel : columnOrder(texel)) < 8 ? 0 : 1]);
}

function color444(code: number): number[] {
  return [code >> 8, (code >> 4) % 16, code % 16].map((nibble) => widened(nibble, 4));
}

function modeT(bits: Fields): number[][] {
  const [first, second] = [bits(60, 59, 57, 48), bits(47, 36)].map(color444);
  const distance = DISTANCES[bits(35, 34, 32, 32)];
  const palette = [first, moved(second, distance), second, moved(second, -distance)];
  return painted(bits, () => palette);
}

function modeH(bits: Fields): number[][] {
  const codes = [bits(62, 56, 52, 51, 49, 47), bits(46, 35)];
  const distance = DISTANCES[2 * bits(34, 34, 32, 32) + Number(codes[0] >= codes[1])];
  const palette = codes.map(color444).flatMap((color) => [moved(color, distance), moved(color, -distance)]);
  return painted(bits, () => palette);
}

function modePlanar(bits: Fields): number[][] {
  const [origin, horizontal, vertical] = [
    [bits(62, 57), bits(56, 56, 54, 49), bits(48, 48, 44, 43, 41, 39)],
    [bits(38, 34, 32, 32), bits(31, 25), bits(24, 19)],
    [bits(18, 13), bits(12, 6), bits(5, 0)],
  ].map((codes) => codes.map((code, c) => widened(code, c === 1 ? 7 : 6)));
  return TEXELS.map((texel) => {
    const [x, y] = [texel % 4, Math.floor(texel / 4)];
    return origin.map((o, c) =>
      clamp(Math.round(o + (x * (horizontal[c] - o) + y * (vertical[c] - o)) / 4), 0, 255),
    );
  });
}

function decodeColors(block: Uint8Array): number[][] {
  const bits = fieldsOf(block);
  const tops = [63, 55, 47];
  if (bits(33, 33) === 0)
    return twoSubblocks(
      bits,
      [0, 4].map((below) => tops.map((top) => bits(top - below, top - below - 3))),
      4,
    );
  const first = tops.map((top) => bits(top, top - 4));
  const second = tops.map((top, c) => first[c] + signExtended(bits(top - 5, top - 7), 3));
  const overflowed = second.findIndex((code) => code < 0 || code > 31);
  return overflowed < 0
    ? twoSubblocks(bits, [first, second], 5)
    : [modeT, modeH, modePlanar][overflowed](bits);
}

/** The codes of the eight indices: alphas of 8 bits, or values of 11 bits, widened to 16. */
export function eacPalette(base: number, multiplier: number, table: number, isAlpha: boolean): number[] {
  return EAC_TABLES[table].map((modifier) =>
    isAlpha
      ? clamp(base + modifier * multiplier, 0, 255)
      : widened(clamp(8 * base + 4 + modifier * (multiplier === 0 ? 1 : 8 * multiplier), 0, 2047), 11, 16),
  );
}

function decodeChannel(block: Uint8Array, isAlpha: boolean): number[] {
  const bits = fieldsOf(block);
  const palette = eacPalette(bits(63, 56), bits(55, 52), bits(51, 48), isAlpha);
  return TEXELS.map((texel) => palette[bits(47 - 3 * columnOrder(texel), 45 - 3 * columnOrder(texel))]);
}

/** A block of 8 bytes is RGB8, and one of 16 is RGBA8. */
export function decodeEtc2(block: Uint8Array): number[][] {
  const alphas = block.length > 8 ? decodeChannel(block, true) : undefined;
  return decodeColors(block.subarray(-8)).map((color, texel) => [...color, alphas?.[texel] ?? 255]);
}

/** A block of 8 bytes is R11, and one of 16 is RG11. */
export function decodeEac(block: Uint8Array): number[][] {
  const channels = (block.length > 8 ? [0, 8] : [0]).map((at) => decodeChannel(block.subarray(at), false));
  return TEXELS.map((texel) => channels.map((codes) => codes[texel]));
}
