// The texels of a block share its endpoints, so a block that spans two tiles of an atlas tints each probe with the other.

import type { Warning } from '../../../core/errors.ts';
import type { Format } from '../../../core/formats.ts';
import type { Grid } from '../../../core/steps/figures.ts';
import { stagesOf, type Plan } from '../plan.ts';

const LEAST_TILE = 2;

/** The next smaller `tileSize` that is whole blocks with its border, or else the next larger. */
function fittingTileSize({ tileSize, border }: Grid, { blockWidth, blockHeight }: Format): number {
  let step = blockWidth;
  while (step % blockHeight !== 0) step += blockWidth;
  const smaller = tileSize - ((tileSize + 2 * border) % step);
  return smaller >= Math.max(LEAST_TILE, border) ? smaller : smaller + step;
}

export function mixedProbeWarnings(plan: Plan, blocks: Format): Warning[] {
  const rules = stagesOf(plan).flatMap(({ figureRules = [] }) => figureRules);
  const grid = rules.findLast((rule) => rule.kind === 'atlas')?.grid;
  if (!grid || grid.count === 1) return [];
  const { tileSize, border, columns, rows } = grid;
  const { blockWidth, blockHeight } = blocks;
  const side = tileSize + 2 * border;
  // A later step of a pipeline may have resized the atlas.
  if (plan.header!.width !== columns * side) return [];
  const mixes = (columns > 1 && side % blockWidth !== 0) || (rows > 1 && side % blockHeight !== 0);
  const message = `a tile with its border is ${side} texels wide, so some ${blockWidth}×${blockHeight} blocks hold texels of two probes, which bleed into each other; give tileSize=${fittingTileSize(grid, blocks)}`;
  return mixes ? [{ code: 'probes-mixed', message }] : [];
}
