// The 14 modes of BC6H. The layouts are those of the Khronos Data Format Specification.

/** Where a stored bit belongs. */
export interface Place {
  endpoint: number;
  channel: number;
  bit: number;
}

export interface Mode {
  subsets: number;
  /** The width of an endpoint's channel. */
  bits: number;
  /** For R, G and B, where the later endpoints are stored as differences from the first. */
  deltaBits?: number[];
  /** The bits between the mode's number and the partition's. */
  places: Place[];
}

/** `g2:4` is bit 4 of endpoint 2's green. `r0:0-9` is ten bits, in the order in which they are stored. */
function placesOf(field: string): Place[] {
  const [from, to = from] = field.slice(3).split('-').map(Number);
  return Array.from({ length: Math.abs(to - from) + 1 }, (_, step) => ({
    endpoint: Number(field[1]),
    channel: 'rgb'.indexOf(field[0]),
    bit: from + step * Math.sign(to - from),
  }));
}

function mode(bits: number, deltaBits: number[] | undefined, layout: string): Mode {
  const places = layout.split(/\s+/).flatMap(placesOf);
  return { subsets: places.some(({ endpoint }) => endpoint > 1) ? 2 : 1, bits, deltaBits, places };
}

/** By the mode's number. 19, 23, 27 and 31 are reserved. */
// prettier-ignore
export const MODES: Record<number, Mode | undefined> = {
  0: mode(10, [5, 5, 5], `g2:4 b2:4 b3:4 r0:0-9 g0:0-9 b0:0-9
    r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3`),
  1: mode(7, [6, 6, 6], `g2:5 g3:4-5 r0:0-6 b3:0-1 b2:4 g0:0-6 b2:5 b3:2 g2:4 b0:0-6 b3:3 b3:5 b3:4
    r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5`),
  2: mode(11, [5, 4, 4], `r0:0-9 g0:0-9 b0:0-9
    r1:0-4 r0:10 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3`),
  6: mode(11, [4, 5, 4], `r0:0-9 g0:0-9 b0:0-9
    r1:0-3 r0:10 g3:4 g2:0-3 g1:0-4 g0:10 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-3 b3:0 b3:2 r3:0-3 g2:4 b3:3`),
  10: mode(11, [4, 4, 5], `r0:0-9 g0:0-9 b0:0-9
    r1:0-3 r0:10 b2:4 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-4 b0:10 b2:0-3 r2:0-3 b3:1-2 r3:0-3 b3:4 b3:3`),
  14: mode(9, [5, 5, 5], `r0:0-8 b2:4 g0:0-8 g2:4 b0:0-8 b3:4
    r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3`),
  18: mode(8, [6, 5, 5], `r0:0-7 g3:4 b2:4 g0:0-7 b3:2 g2:4 b0:0-7 b3:3-4
    r1:0-5 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-5 r3:0-5`),
  22: mode(8, [5, 6, 5], `r0:0-7 b3:0 b2:4 g0:0-7 g2:5 g2:4 b0:0-7 g3:5 b3:4
    r1:0-4 g3:4 g2:0-3 g1:0-5 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3`),
  26: mode(8, [5, 5, 6], `r0:0-7 b3:1 b2:4 g0:0-7 b2:5 g2:4 b0:0-7 b3:5 b3:4
    r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-5 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3`),
  30: mode(6, undefined, `r0:0-5 g3:4 b3:0-1 b2:4 g0:0-5 g2:5 b2:5 b3:2 g2:4 b0:0-5 g3:5 b3:3 b3:5 b3:4
    r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5`),
  3: mode(10, undefined, 'r0:0-9 g0:0-9 b0:0-9 r1:0-9 g1:0-9 b1:0-9'),
  7: mode(11, [9, 9, 9], 'r0:0-9 g0:0-9 b0:0-9 r1:0-8 r0:10 g1:0-8 g0:10 b1:0-8 b0:10'),
  11: mode(12, [8, 8, 8], 'r0:0-9 g0:0-9 b0:0-9 r1:0-7 r0:11-10 g1:0-7 g0:11-10 b1:0-7 b0:11-10'),
  15: mode(16, [4, 4, 4], 'r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:15-10 g1:0-3 g0:15-10 b1:0-3 b0:15-10'),
};
