// B44 and B44A: 4×4 halves in 14 bytes, or in 3 if they are all equal. Other sample types are stored as they are.

import type { Size } from '../../../core/texture.ts';
import { halfTable } from '../halves.ts';
import { bitsAt } from './bit-fields.ts';
import { cutter, planeOf, type Decompressor } from './block.ts';

/** A shift of this or more marks a flat square. */
const FLAT = 13;

let logarithms: Uint16Array | undefined;

/** A first value, a shift and 15 differences: down the first column, then from each column to the next. */
function readSquare(take: (length: number) => Uint8Array, square: Uint16Array): void {
  const head = take(3);
  const shift = head[2] >> 2;
  square.fill((head[0] << 8) | head[1]);
  if (shift >= FLAT) return;
  const rest = take(11);
  for (let field = 1; field < 16; field++) {
    const code = field === 1 ? ((head[2] & 3) << 4) | (rest[0] >> 4) : bitsAt(rest, 6 * field - 8, 6);
    const at = 4 * (field & 3) + (field >> 2);
    square[at] = square[field < 4 ? at - 4 : at - 1] + ((code - 32) << shift);
  }
}

function readHalves(take: (length: number) => Uint8Array, { width, height }: Size): Uint16Array {
  const halves = new Uint16Array(width * height);
  const square = new Uint16Array(16);
  for (let top = 0; top < height; top += 4) {
    for (let left = 0; left < width; left += 4) {
      readSquare(take, square);
      for (let i = 0; i < 16; i++) {
        const x = left + (i & 3);
        const y = top + (i >> 2);
        // The codes are halves rearranged to sort as integers.
        if (x < width && y < height)
          halves[y * width + x] = square[i] & 0x8000 ? square[i] & 0x7fff : ~square[i];
      }
    }
  }
  return halves;
}

export const b44: Decompressor = (data, block) => {
  const take = cutter(data, 'B44 data');
  return block.channels.map(({ type, bytes, perceptuallyLinear }) => {
    if (type !== 'half') return planeOf(take(block.width * block.height * bytes), block);
    const halves = readHalves(take, block);
    if (!perceptuallyLinear) return planeOf(halves, block);
    const table = (logarithms ??= halfTable((value) => (value < 0 ? 0 : 8 * Math.log(value))));
    return planeOf(
      halves.map((half) => table[half]),
      block,
    );
  });
};
