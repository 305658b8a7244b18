import type { AtlasStep } from '../core/steps/atlas.ts';
import type { Grid } from '../core/steps/figures.ts';
import { createImage, rowBytes, type Image } from '../core/texture.ts';
import type { Expectation } from './expectation.ts';
import { near, type ExpectedFigures } from './figures/expected.ts';
import { texelReader } from './texels.ts';

/** Each edge of an octahedral map is folded at its middle, so crossing it comes back in at the mirrored place. */
export function expectAtlas({ border, flipY }: AtlasStep, [tile]: Image[]): Expectation {
  const read = texelReader(tile);
  const last = tile.width - 1;
  const texel = (x: number, y: number): number[] => {
    if (x < 0) return texel(-1 - x, last - y);
    if (x > last) return texel(2 * last + 1 - x, last - y);
    if (y < 0) return texel(last - x, -1 - y);
    if (y > last) return texel(last - x, 2 * last + 1 - y);
    return read(x, flipY ? last - y : y);
  };
  return (x, y) => ({ value: texel(x - border, y - border) });
}

/** The column and row of each cell, in the order of the tiles. */
export function cellsOf({ columns, rows }: Grid): [column: number, row: number][] {
  const cells: [number, number][] = [];
  for (let row = 0; row < rows; row++)
    for (let column = 0; column < columns; column++) cells.push([column, row]);
  return cells;
}

/** What an atlas holds in one cell. */
export function tileAt(atlas: Image, { columns, rows }: Grid, [column, row]: number[]): Image {
  const tile = createImage({
    format: atlas.format,
    width: atlas.width / columns,
    height: atlas.height / rows,
  });
  const bytes = rowBytes(tile);
  for (let y = 0; y < tile.height; y++) {
    const start = ((row * tile.height + y) * columns + column) * bytes;
    tile.data.set(atlas.data.subarray(start, start + bytes), y * bytes);
  }
  return tile;
}

/** Where a shader finds each tile, without its border. */
export function indexFigures(grid: Grid): ExpectedFigures {
  const { count, tileSize, border, columns, rows } = grid;
  const cell = border + tileSize + border;
  const [width, height] = [columns * cell, rows * cell];
  const shares = (x: number, y: number): ExpectedFigures['scale'] => [
    near(x / width, 2 ** -50),
    near(y / height, 2 ** -50),
  ];
  const probes = cellsOf(grid)
    .slice(0, count)
    .map(([column, row], index) => {
      const [x, y] = [column * cell + border, row * cell + border];
      return { index, x, y, scale: shares(tileSize, tileSize), offset: shares(x, y) };
    });
  return { width, height, tileSize, border, columns, rows, probes };
}
