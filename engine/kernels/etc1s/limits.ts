// What `quality` and `effort` mean for ETC1S, and what encoding takes.

import type { Effort } from '../../../core/steps/blocks.ts';

export interface Limits {
  /** The most entries of each codebook. */
  endpoints: number;
  selectors: number;
  /** The squared error that is worth a bit. */
  lambda: number;
}

/** At a quality of 0, 25, 50, 75 and 100. A Huffman table has at most 16383 symbols. */
const QUALITIES: Limits[] = [
  { endpoints: 128, selectors: 128, lambda: 240 },
  { endpoints: 512, selectors: 640, lambda: 60 },
  { endpoints: 2048, selectors: 2304, lambda: 20 },
  { endpoints: 4096, selectors: 6144, lambda: 7 },
  { endpoints: 16_000, selectors: 16_000, lambda: 1 },
];

/** `searched`: the clusters of selectors that a block tries in a pass. */
export const EFFORT_LIMITS: Record<Effort, { passes: number; searched: number }> = {
  fast: { passes: 2, searched: 2 },
  normal: { passes: 3, searched: 4 },
  best: { passes: 8, searched: 12 },
};

export function limitsOf(quality: number): Limits {
  const row = Math.min(Math.floor(quality / 25), 3);
  const [below, above] = QUALITIES.slice(row);
  const between = (name: keyof Limits): number =>
    below[name] + (above[name] - below[name]) * (quality / 25 - row);
  return { endpoints: between('endpoints'), selectors: between('selectors'), lambda: between('lambda') };
}

/** Of one core, for the colour of this many blocks. Alpha adds as much again where it varies. */
export function etc1sSeconds(blocks: number, quality: number, effort: Effort): number {
  const { passes, searched } = EFFORT_LIMITS[effort];
  const selectors = Math.min(limitsOf(quality).selectors, blocks);
  const pass = 1.5 + (Math.sqrt(selectors) * (4 + searched)) / 250;
  return 1e-6 * (blocks * (2 + passes * pass) + 80 * selectors);
}

/** The thread's copy of the texels, what they decode to, the choices for colour and alpha, and the codebooks' tallies. */
export function etc1sBytes(blocks: number): number {
  return blocks * (2 * 64 + 2 * 12) + Math.min(blocks * 512, 48 << 20);
}
