// The `Params` of resample.wgsl, followed by the taps.

import { FORMATS } from '../../../core/formats.ts';
import type { Reduction, ResampleStep } from '../../../core/steps/resample.ts';
import type { Size } from '../../../core/texture.ts';
import { floatBits, formatWords } from '../shared/pass.ts';
import type { TapTable } from './taps.ts';

const MAX_LEVELS = 16;
const LEVEL_WORDS = 12;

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

function flagsOf({ normals, reduction }: ResampleStep): number {
  if (!normals) return MAX_CHANNELS[reduction];
  const { signedInput, signedOutput, flipY, rebuildZ, renormalize } = normals;
  const flags = [signedInput, signedOutput, flipY, rebuildZ, renormalize];
  return flags.reduce((word, on, bit) => word | (Number(on) << bit), 0);
}

/** `rings` says that some weight of the whole image is negative, which must not depend on the band. */
export function resampleParams(rule: ResampleStep, rings: boolean, levels: LevelTaps[]): Uint32Array {
  const formats = [rule.inputs[0], rule].flatMap(({ format }) => formatWords(FORMATS[format]));
  const header = [...formats, levels.length, Number(rule.alphaWeighted), flagsOf(rule), Number(rings)];
  let end = header.length + MAX_LEVELS * LEVEL_WORDS;
  const tapWords = levels.reduce(
    (sum, { columns, rows }) => sum + columns.pairs.length + rows.pairs.length,
    0,
  );
  const params = new Uint32Array(end + tapWords);
  params.set(header);
  for (const [level, { size, sourceSize, columns, rows, offset }] of levels.entries()) {
    const firstTaps = [columns, rows].map(({ pairs }) => {
      params.set(pairs, end);
      end += pairs.length;
      return (end - pairs.length) / 2;
    });
    const sizes = [size, sourceSize].flatMap(({ width, height }) => [width, height]);
    const total = columns.total * rows.total;
    const words = [...sizes, columns.count, rows.count, ...firstTaps, offset, total, floatBits(1 / total)];
    params.set(words, header.length + level * LEVEL_WORDS);
  }
  return params;
}
