import type { LineSearch } from '../structs.generated.ts';

/** The files that every encoder of lines starts from. */
export const LINE_PARTS = ['ranking', 'moments', 'indices', 'starts', 'endpoints', 'fit'] as const;

/**
 * How many quarters of an index the outermost texels lie inside the ends of the palette, in each first guess at the
 * indices. Each is the one that adds most to those before it.
 */
const INSETS = [[0, 0], [-2, -2], [2, 2], [4, 0], [0, 4], [-2, 1], [1, -2], [4, 4]];

export function lineSearch(starts: number, rounds: number, nudges = 0, list = INSETS): LineSearch {
  const bytes = new Uint8Array(16);
  bytes.set(list.map(([first, second]) => first + 4 + 16 * (second + 4)));
  return { insets: [...new Uint32Array(bytes.buffer)], starts, rounds, nudges };
}
