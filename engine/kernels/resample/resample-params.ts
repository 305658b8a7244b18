import { FORMATS } from '../../../core/formats.ts';
import type { Reduction, ResampleStep } from '../../../core/steps/resample.ts';
import type { Size } from '../../../core/texture.ts';
import { pack } from '../shared/pack.ts';
import { alignUp, formatFields, joinTables } from '../shared/pass.ts';
import { ResampleWithTaps } from '../structs.generated.ts';
import type { TapTable } from './taps.ts';

const NO_NORMALS = { signedInput: 0, signedOutput: 0, flipY: 0, rebuildZ: 0, renormalize: 0 };

/** A bit for each channel that keeps its maximum. */
export const MAX_CHANNELS: Record<Reduction, number> = { average: 0, min: 0, max: 0b1111, minmax: 0b1010 };

/** What a kernel makes of one level, and from what. */
export interface LevelTaps {
  size: Size;
  sourceSize: Size;
  columns: TapTable;
  rows: TapTable;
  /** Of its first texel, in the destination. */
  offset: number;
}

/** As in tile.as.ts. */
const TILE = { width: 64, height: 32, run: 8 };

/** The working memory of a twin: what `forEachTile` in tile.as.ts reserves. resample-params.test.ts holds the two together. */
export function tileBytes({ sourceSize, columns, rows }: LevelTaps): number {
  const [columnTaps, rowTaps] = [TILE.width * columns.count, TILE.height * rows.count];
  const width = alignUp(Math.min(columnTaps, sourceSize.width), TILE.run);
  const height = alignUp(Math.min(rowTaps, sourceSize.height), TILE.run);
  const numbers = alignUp(4 * Math.max(sourceSize.width, sourceSize.height), 16);
  const axes = 16 * (columnTaps + rowTaps) + 4 * (width + height);
  return numbers + axes + 40 * TILE.width * TILE.height + 8 * width * TILE.height + 20 * width * height;
}

/** `rings` says that some weight of the whole image is negative, which must not depend on the band. */
export function resampleParams(rule: ResampleStep, rings: boolean, levels: LevelTaps[]): Uint32Array {
  const { words, starts } = joinTables(levels.flatMap(({ columns, rows }) => [columns.pairs, rows.pairs]));
  return pack(ResampleWithTaps, {
    params: {
      format: formatFields(FORMATS[rule.inputs[0].format]),
      dest: formatFields(FORMATS[rule.format]),
      levelCount: levels.length,
      alphaWeighted: rule.alphaWeighted,
      maxChannels: MAX_CHANNELS[rule.reduction],
      rings,
      levels: levels.map(({ size, sourceSize, columns, rows, offset }, level) => ({
        size: [size.width, size.height],
        sourceSize: [sourceSize.width, sourceSize.height],
        tapCounts: [columns.count, rows.count],
        firstTaps: [starts[2 * level] / 2, starts[2 * level + 1] / 2],
        offset,
        totalWeight: columns.total * rows.total,
        inverseTotal: 1 / (columns.total * rows.total),
      })),
      normals: rule.normals ?? NO_NORMALS,
    },
    taps: new Int32Array(words.buffer),
  });
}
