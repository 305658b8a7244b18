// BC1 to BC3: two colours of 5, 6 and 5 bits, and a 2-bit index a texel. A device may interpolate less exactly.

import { bitReader, TEXELS, widened } from './bits.ts';
import { decodeBc4 } from './rgtc.ts';

function colorOf(word: number): number[] {
  return [widened(word >> 11, 5), widened((word >> 5) & 63, 6), widened(word & 31, 5), 255];
}

/** The colours that divide the line from `first` to `second` in `steps` equal parts, in the order of their indices. */
export function colorPalette(first: number[], second: number[], steps: 2 | 3): number[][] {
  const at = (step: number): number[] =>
    first.map((code, c) => Math.round(((steps - step) * code + step * second[c]) / steps));
  return steps === 3 ? [first, second, at(1), at(2)] : [first, second, at(1)];
}

/** With `black`, endpoints in rising order choose a palette of three colours and that one. */
function decodeColors(block: Uint8Array, black?: number[]): number[][] {
  const read = bitReader(block);
  const [first, second] = [read(16), read(16)];
  const palette =
    black && first <= second
      ? [...colorPalette(colorOf(first), colorOf(second), 2), black]
      : colorPalette(colorOf(first), colorOf(second), 3);
  return TEXELS.map(() => palette[read(2)]);
}

/** Black is clear in the format with alpha, and opaque in the one without. */
export function decodeBc1(block: Uint8Array, hasAlpha: boolean): number[][] {
  return decodeColors(block, [0, 0, 0, hasAlpha ? 0 : 255]);
}

function withAlphas(block: Uint8Array, alphas: number[]): number[][] {
  return decodeColors(block.subarray(8)).map(([r, g, b], texel) => [r, g, b, alphas[texel]]);
}

export function decodeBc2(block: Uint8Array): number[][] {
  const read = bitReader(block);
  const alphas = TEXELS.map(() => widened(read(4), 4));
  return withAlphas(block, alphas);
}

export function decodeBc3(block: Uint8Array): number[][] {
  return withAlphas(block, decodeBc4(block, { signed: false, one: 255 }));
}
