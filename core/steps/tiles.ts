import { TexkilnError } from '../errors.ts';
import { levelSize, type Shape, type Size } from '../texture.ts';
import type { Step } from './step.ts';

export const CHANNEL_REDUCTIONS = [
  'sum',
  'average',
  'weight',
  'weighted',
  'min',
  'max',
  'argmin',
  'argmax',
  'payload',
] as const;

/**
 * `weight` is a sum, and `weighted` is Σ w·v ÷ Σ w by that channel, or 0 where Σ w is. A `payload` comes from the
 * texel that wins the `argmin` or `argmax` before it. Ties go to the least first payload, then to the next.
 */
export type ChannelReduction = (typeof CHANNEL_REDUCTIONS)[number];

export const TILE_EDGES = ['zero-weight', 'clamp'] as const;

/** What a block holds past the image: nothing, or the edge texel again. */
export type TileEdges = (typeof TILE_EDGES)[number];

export interface TileRule {
  /** One for each channel. */
  reductions: readonly ChannelReduction[];
  edges: TileEdges;
}

/**
 * Each texel reduces its own block of the input, whose side is 2^`level`. Both images are finite float32, and
 * sums and products saturate. Steps that share one `rule` object are made together.
 */
export interface TilesStep extends Shape {
  kind: 'tiles';
  inputs: [Step];
  /** 1 to 6. */
  level: number;
  rule: TileRule;
}

/** `zero-weight` keeps a partial block at the end, and `clamp` drops it unless it is the only one. */
export function tileLevelSize(source: Size, level: number, edges: TileEdges): Size {
  if (edges === 'clamp') return levelSize(source, level);
  return { width: Math.ceil(source.width / 2 ** level), height: Math.ceil(source.height / 2 ** level) };
}

export function checkChannelReductions(reductions: readonly ChannelReduction[]): void {
  const refuse = (problem: string): never => {
    throw new TexkilnError('bad-option', `reduction=${reductions.join()} ${problem}`);
  };
  const weights = reductions.filter((reduction) => reduction === 'weight').length;
  if (weights > 1) refuse(`has ${weights} weight channels; keep one, and use sum for the others`);
  if (weights === 0 && reductions.includes('weighted'))
    refuse('has no weight channel; name one, as in weighted,weighted,weighted,weight');
  const orphan = reductions.some(
    (reduction, channel) =>
      reduction === 'payload' && !['argmin', 'argmax', 'payload'].includes(reductions[channel - 1]),
  );
  if (orphan) refuse('has a payload without a key; put it right after argmin, argmax or another payload');
}

declare module './step.ts' {
  interface StepKinds {
    tiles: TilesStep;
  }
}
