// How near each format can come to a block of one colour.

import type { BlockCodec } from '../../core/formats.ts';
import { widened } from './bits.ts';
import { channelPalette, endpointRange, type Scale } from './rgtc.ts';
import { colorPalette } from './s3tc.ts';

function leastSquare(code: number, reachable: number[]): number {
  return reachable.reduce((least, other) => Math.min(least, (other - code) ** 2), Infinity);
}

/** For each 8-bit code, the least squared error of a palette's third entry, over all pairs of endpoints. */
function errorTable(bits: number, steps: 2 | 3): number[] {
  const ends = Array.from({ length: 2 ** bits }, (_, code) => [widened(code, bits)]);
  const reachable = new Set(ends.flatMap((a) => ends.flatMap((b) => colorPalette(a, b, steps)[2])));
  return Array.from({ length: 256 }, (_, code) => leastSquare(code, [...reachable]));
}

let colorTables: Record<2 | 3, number[][]> | undefined;

/** Equal endpoints are among the pairs, and the fourth entry mirrors the third, so no other entry is nearer. */
function colorError([r, g, b]: number[], steps: 2 | 3): number {
  colorTables ??= { 2: [errorTable(5, 2), errorTable(6, 2)], 3: [errorTable(5, 3), errorTable(6, 3)] };
  const [five, six] = colorTables[steps];
  return five[r] + six[g] + five[b];
}

/** Every entry of every palette is a whole number of sevenths or fifths, so neighbouring endpoints reach them all. */
function channelError(code: number, scale: Scale): number {
  const [, most] = endpointRange(scale);
  const below = Math.min(Math.floor((code * most) / scale.one), most - 1);
  return leastSquare(code, [
    ...channelPalette(below + 1, below, scale),
    ...channelPalette(below, below + 1, scale),
  ]);
}

/** The least squared error of one texel. BC1's alpha does not count. */
export function flatError(codec: BlockCodec, codes: number[], scale: Scale): number {
  switch (codec) {
    case 'bc1':
      return Math.min(colorError(codes, 2), colorError(codes, 3));
    case 'bc3':
      return colorError(codes, 3);
    case 'bc4':
    case 'bc5':
      return codes.reduce((sum, code) => sum + channelError(code, scale), 0);
    default:
      // BC7's mode 5 reaches every code between two 7-bit endpoints. The others can store any colour.
      return 0;
  }
}
