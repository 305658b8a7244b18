import type { WgslPart } from '../../shared/pass.ts';
import type { LineSearch } from '../../structs.generated.ts';

/** The files that every encoder of lines starts from. It adds `bitCodes` or `rangeCodes`. */
export const LINE_PARTS: WgslPart[] = ['ranking', 'covariance', 'moments', 'indices', 'starts', 'endpoints'];

/** With the files of a search among modes. */
export const MODE_PARTS: WgslPart[] = [...LINE_PARTS, 'fit', 'partitions', 'lineModes', 'modeSearch'];

export type SearchOf = (starts: number, rounds: number, nudges?: number) => LineSearch;

/**
 * Searches that take their starts from a list. A start says how many quarters of an index the outermost texels lie
 * inside each end of the palette. Each is the one that added most, on real images, to those before it.
 */
export function searchesFrom(...starts: [first: number, second: number][]): SearchOf {
  const bytes = new Uint8Array(16);
  bytes.set(starts.map(([first, second]) => first + 4 + 16 * (second + 4)));
  const insets = [...new Uint32Array(bytes.buffer)];
  return (starts, rounds, nudges = 0) => ({ insets, starts, rounds, nudges });
}
