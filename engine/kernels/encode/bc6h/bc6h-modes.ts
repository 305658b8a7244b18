// BC6H's modes, from the Khronos Data Format Specification: those of one subset, then those of two.

import { LAYOUT_WORDS } from '../../structs.generated.ts';

/**
 * The bits of R, G and B in the later endpoints, then of the first endpoint; the mode's number; and what follows that
 * number in the block. The endpoints are w, x, y and z: `yg4` is bit 4 of the third's green, and `wr0-9` ten bits.
 */
const MODES: [bits: number[], number: number, layout: string][] = [
  [[4, 4, 4, 16], 15, 'wr0-9 wg0-9 wb0-9 xr0-3 wr15-10 xg0-3 wg15-10 xb0-3 wb15-10'],
  [[8, 8, 8, 12], 11, 'wr0-9 wg0-9 wb0-9 xr0-7 wr11-10 xg0-7 wg11-10 xb0-7 wb11-10'],
  [[9, 9, 9, 11], 7, 'wr0-9 wg0-9 wb0-9 xr0-8 wr10 xg0-8 wg10 xb0-8 wb10'],
  [[10, 10, 10, 10], 3, 'wr0-9 wg0-9 wb0-9 xr0-9 xg0-9 xb0-9'],
  [
    [5, 4, 4, 11],
    2,
    'wr0-9 wg0-9 wb0-9 xr0-4 wr10 yg0-3 xg0-3 wg10 zb0 zg0-3 xb0-3 wb10 zb1 yb0-3 yr0-4 zb2 zr0-4 zb3',
  ],
  [
    [4, 5, 4, 11],
    6,
    'wr0-9 wg0-9 wb0-9 xr0-3 wr10 zg4 yg0-3 xg0-4 wg10 zg0-3 xb0-3 wb10 zb1 yb0-3 yr0-3 zb0 zb2 zr0-3 yg4 zb3',
  ],
  [
    [4, 4, 5, 11],
    10,
    'wr0-9 wg0-9 wb0-9 xr0-3 wr10 yb4 yg0-3 xg0-3 wg10 zb0 zg0-3 xb0-4 wb10 yb0-3 yr0-3 zb1-2 zr0-3 zb4-3',
  ],
  [
    [5, 5, 5, 10],
    0,
    'yg4 yb4 zb4 wr0-9 wg0-9 wb0-9 xr0-4 zg4 yg0-3 xg0-4 zb0 zg0-3 xb0-4 zb1 yb0-3 yr0-4 zb2 zr0-4 zb3',
  ],
  [
    [5, 5, 5, 9],
    14,
    'wr0-8 yb4 wg0-8 yg4 wb0-8 zb4 xr0-4 zg4 yg0-3 xg0-4 zb0 zg0-3 xb0-4 zb1 yb0-3 yr0-4 zb2 zr0-4 zb3',
  ],
  [
    [6, 5, 5, 8],
    18,
    'wr0-7 zg4 yb4 wg0-7 zb2 yg4 wb0-7 zb3-4 xr0-5 yg0-3 xg0-4 zb0 zg0-3 xb0-4 zb1 yb0-3 yr0-5 zr0-5',
  ],
  [
    [5, 6, 5, 8],
    22,
    'wr0-7 zb0 yb4 wg0-7 yg5-4 wb0-7 zg5 zb4 xr0-4 zg4 yg0-3 xg0-5 zg0-3 xb0-4 zb1 yb0-3 yr0-4 zb2 zr0-4 zb3',
  ],
  [
    [5, 5, 6, 8],
    26,
    'wr0-7 zb1 yb4 wg0-7 yb5 yg4 wb0-7 zb5-4 xr0-4 zg4 yg0-3 xg0-4 zb0 zg0-3 xb0-5 yb0-3 yr0-4 zb2 zr0-4 zb3',
  ],
  [
    [6, 6, 6, 7],
    1,
    'yg5 zg4-5 wr0-6 zb0-1 yb4 wg0-6 yb5 zb2 yg4 wb0-6 zb3 zb5-4 xr0-5 yg0-3 xg0-5 zg0-3 xb0-5 yb0-3 yr0-5 zr0-5',
  ],
  [
    [6, 6, 6, 6],
    30,
    'wr0-5 zg4 zb0-1 yb4 wg0-5 yg5 yb5 zb2 yg4 wb0-5 zg5 zb3 zb5-4 xr0-5 yg0-3 xg0-5 zg0-3 xb0-5 yb0-3 yr0-5 zr0-5',
  ],
];

export const BC6H_BITS: number[][] = MODES.map(([bits]) => bits);

/** For each bit of a field: its endpoint, its channel and its place, in 2, 2 and 4 bits. */
function sourcesOf(field: string): number[] {
  const [first, last = first] = field.slice(2).split('-').map(Number);
  const channel = 64 * 'wxyz'.indexOf(field[0]) + 16 * 'rgb'.indexOf(field[1]);
  return Array.from(
    { length: Math.abs(last - first) + 1 },
    (_, at) => channel + first + (last < first ? -at : at),
  );
}

export function layoutTable(): Uint32Array {
  const table = new Uint32Array(LAYOUT_WORDS * MODES.length);
  for (const [place, [, number, layout]] of MODES.entries()) {
    const numberBits = number < 2 ? 2 : 5;
    table.set([number, numberBits], LAYOUT_WORDS * place);
    table.set(layout.split(' ').flatMap(sourcesOf), LAYOUT_WORDS * place + numberBits);
  }
  return table;
}
