// The lossy part of DWA: 8×8 cosine transforms of perceptually coded values, as Y'CbCr where there are three.

import type { Size } from '../../../core/texture.ts';
import { halfTable, nearestHalf, VALUE_OF_HALF } from '../halves.ts';
import { damaged } from './block.ts';

const END_OF_SQUARE = 0xff00;

/** `BASIS[8 * frequency + position]`, orthonormal. */
const BASIS = Float64Array.from({ length: 64 }, (_, i) =>
  i < 8 ? Math.SQRT1_2 / 2 : Math.cos(((2 * (i & 7) + 1) * (i >> 3) * Math.PI) / 16) / 2,
);

/** JPEG's order: by diagonals, in turn up and down. */
function zigzagRank(position: number): number {
  const [x, y] = [position & 7, position >> 3];
  return 8 * (x + y) + ((x + y) % 2 === 0 ? x : y);
}

const ZIGZAG = Uint8Array.from({ length: 64 }, (_, i) => i).toSorted((a, b) => zigzagRank(a) - zigzagRank(b));

/** The coding is a gamma of 2.2 up to 1, and a logarithm above. */
export const LINEAR_OF_CODED = halfTable((coded) => {
  const size = Math.abs(coded);
  return (coded < 0 ? -1 : 1) * (size <= 1 ? size ** 2.2 : Math.exp(2.2 * (size - 1)));
});

/** A chunk's coefficients as halves, and how many of each kind have been used. */
export interface Coefficients {
  ac: Uint16Array;
  dc: Uint16Array;
  acUsed: number;
  dcUsed: number;
}

const rows = new Float64Array(64);

/** Reads one square's AC coefficients, and transforms it back along its rows and then its columns. */
function readSquare(stream: Coefficients, dc: number, square: Float64Array): void {
  rows.fill(0).fill(VALUE_OF_HALF[dc] * BASIS[0], 0, 8);
  let lastRow = 0;
  for (let index = 1; index < 64;) {
    if (stream.acUsed >= stream.ac.length) throw damaged('DWA coefficients');
    const code = stream.ac[stream.acUsed++];
    if (code === END_OF_SQUARE) break;
    if (code > END_OF_SQUARE) {
      index += code & 0xff;
      continue;
    }
    const position = ZIGZAG[index++];
    const row = position & ~7;
    for (let x = 0; x < 8; x++) rows[row + x] += VALUE_OF_HALF[code] * BASIS[8 * (position & 7) + x];
    lastRow = Math.max(lastRow, row);
  }
  for (let i = 0; i < 64; i++) {
    let sum = 0;
    for (let row = 0; row <= lastRow; row += 8) sum += rows[row + (i & 7)] * BASIS[row + (i >> 3)];
    square[i] = sum;
  }
}

function toRgb([first, second, third]: Float64Array[]): void {
  for (let i = 0; i < 64; i++) {
    const luma = first[i];
    const blue = second[i];
    const red = third[i];
    first[i] = luma + 1.5747 * red;
    second[i] = luma - 0.1873 * blue - 0.4682 * red;
    third[i] = luma + 1.8556 * blue;
  }
}

function storeSquare(
  square: Float64Array,
  plane: Uint16Array,
  width: number,
  left: number,
  top: number,
): void {
  const columns = Math.min(8, width - left);
  for (let y = 0, at = top * width + left; y < 8 && at < plane.length; y++, at += width) {
    for (let x = 0; x < columns; x++) plane[at + x] = nearestHalf(square[8 * y + x]);
  }
}

/** Decodes one channel, or red, green and blue together, into halves that are still perceptually coded. */
export function decodeCosines(
  stream: Coefficients,
  { width, height }: Size,
  channels: number,
): Uint16Array[] {
  const count = Math.ceil(width / 8) * Math.ceil(height / 8);
  const dc = stream.dc.subarray(stream.dcUsed, (stream.dcUsed += count * channels));
  const planes = Array.from({ length: channels }, () => new Uint16Array(width * height));
  const squares = planes.map(() => new Float64Array(64));
  for (let top = 0, index = 0; top < height; top += 8) {
    for (let left = 0; left < width; left += 8, index++) {
      for (let c = 0; c < channels; c++) readSquare(stream, dc[c * count + index], squares[c]);
      if (channels === 3) toRgb(squares);
      for (let c = 0; c < channels; c++) storeSquare(squares[c], planes[c], width, left, top);
    }
  }
  return planes;
}
