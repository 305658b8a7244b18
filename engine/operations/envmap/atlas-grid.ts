// Where each probe's tile lies in an atlas.

import { setImmediate } from 'node:timers/promises';
import { refuse } from '../../../core/errors.ts';
import { FORMATS } from '../../../core/formats.ts';
import type { Grid } from '../../../core/steps/figures.ts';
import { createImage, rowBytes, type Image, type Size } from '../../../core/texture.ts';

export function gridOf(
  count: number,
  tileSize: number,
  border: number,
  columns = Math.ceil(Math.sqrt(count)),
): Grid {
  if (border > tileSize) refuse(`border ${border} is wider than the tile; use at most ${tileSize}`);
  return { count, tileSize, border, columns, rows: Math.ceil(count / columns) };
}

export function atlasSize({ tileSize, border, columns, rows }: Grid): Size {
  return { width: columns * (tileSize + 2 * border), height: rows * (tileSize + 2 * border) };
}

/** The first texel of a tile's border. */
function cornerOf({ tileSize, border, columns }: Grid, index: number): [x: number, y: number] {
  const side = tileSize + 2 * border;
  return [side * (index % columns), side * Math.floor(index / columns)];
}

export function atlasIndex(grid: Grid, names: (string | undefined)[]): Record<string, unknown> {
  const { count, tileSize, border, columns, rows } = grid;
  const { width, height } = atlasSize(grid);
  const probes = Array.from({ length: count }, (_, index) => {
    const [x, y] = cornerOf(grid, index).map((position) => position + border);
    const name = names[index];
    return {
      index,
      ...(name !== undefined && { name }),
      x,
      y,
      scale: [tileSize / width, tileSize / height],
      offset: [x / width, y / height],
    };
  });
  return { width, height, tileSize, border, columns, rows, probes };
}

/** Places without a probe stay zero. The event loop runs between tiles. */
export async function placeTiles(grid: Grid, tiles: Image[]): Promise<Image> {
  const [{ format }] = tiles;
  const atlas = createImage({ format, ...atlasSize(grid) });
  for (const [index, tile] of tiles.entries()) {
    const [x, y] = cornerOf(grid, index);
    for (let row = 0; row < tile.height; row++) {
      const bytes = tile.data.subarray(row * rowBytes(tile), (row + 1) * rowBytes(tile));
      atlas.data.set(bytes, (y + row) * rowBytes(atlas) + x * FORMATS[format].bytes);
    }
    await setImmediate();
  }
  return atlas;
}
