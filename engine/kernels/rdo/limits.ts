import type { Effort, RdoStep } from '../../../core/steps/blocks.ts';

/** Each strip starts afresh, so the blocks do not depend on how threads share the strips. */
export const STRIP_TEXELS = 2 ** 18;

export interface Limits {
  /** How many of the blocks, the lines and each layout's indices that were last used are searched. */
  window: number;
  /** How many of the best-ranked lines are given indices. */
  fitted: number;
  /** As `Pass.cost`. */
  cost: number;
}

export const LIMITS: Record<Effort, Limits> = {
  fast: { window: 128, fitted: 2, cost: 100 },
  normal: { window: 384, fitted: 4, cost: 170 },
  best: { window: 2048, fitted: 16, cost: 380 },
};

/** A strip's codes, those of the blocks that may be copied and those of the result take 16 bytes each. */
const BYTES_A_TEXEL = 56;
const STRIPS_AT_ONCE = 8;

export function workingBytes({ width, height }: RdoStep): number {
  return BYTES_A_TEXEL * Math.min(width * height, STRIPS_AT_ONCE * STRIP_TEXELS);
}
