// The constants that specialize the tile kernel, wherever its texels are kept. Nothing here needs Node.

import { CHANNEL_REDUCTIONS, type ChannelReduction, type TileEdges } from '../../../core/steps/tiles.ts';
import type { Size } from '../../../core/texture.ts';

export interface Tiling {
  /** The levels to store, from 1 to 6. */
  levels: readonly number[];
  edges: TileEdges;
}

/** Invocations along each side of a workgroup, which every device allows. */
const SIDE = 8;

/** A workgroup spans at most 64 texels, and each invocation takes its share of those without a barrier. */
function ownLevels({ levels }: Tiling): number {
  return Math.min(Math.max(...levels), Math.log2(64 / SIDE));
}

/** What tiles.wgsl needs. */
export function tilingPrelude(tiling: Tiling): string {
  return [
    `const EMITTED = ${tiling.levels.reduce((bits, level) => bits | (1 << level), 0)}u;`,
    `const CLAMP = ${tiling.edges === 'clamp'};`,
    `const SIDE = ${SIDE}u;`,
    `const OWN_LEVELS = ${ownLevels(tiling)}u;`,
  ].join('\n');
}

export function tileWorkgroups(tiling: Tiling, { width, height }: Size): [x: number, y: number] {
  const span = SIDE << ownLevels(tiling);
  return [Math.ceil(width / span), Math.ceil(height / span)];
}

/** What tiles-reductions.wgsl needs, for up to eight channels. Those left over in a vector take their minimum. */
export function channelPrelude(reductions: readonly ChannelReduction[]): string {
  const vectors = Array.from({ length: Math.ceil(reductions.length / 4) }, (_, vector) => {
    const names = [0, 1, 2, 3].map((channel) => reductions[4 * vector + channel] ?? 'min');
    return `vec4u(${names.join(', ').toUpperCase()})`;
  });
  return [
    ...CHANNEL_REDUCTIONS.map((name, code) => `const ${name.toUpperCase()} = ${code}u;`),
    `const VECTORS = ${vectors.length}u;`,
    `const REDUCTIONS = array(${vectors.join(', ')});`,
    `const WEIGHT_CHANNEL = ${Math.max(reductions.indexOf('weight'), 0)}u;`,
  ].join('\n');
}
