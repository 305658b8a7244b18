// A volume's slices lie one below the other, so the general kernel resamples it: a row's taps name rows of several slices.

import type { ResampleStep, Slices } from '../../../core/steps/resample.ts';
import { once, rowCount, stepPass, type Pass, type Rows } from '../shared/pass.ts';
import { bandTaps, resamplePass } from './resample.ts';
import { resampleParams, tileBytes } from './resample-params.ts';
import { hasNegativeWeight, tapCount, tapTable, type TapTable } from './taps.ts';

/** Every tap across slices with every tap across rows, for some rows of the output. */
function rowTaps(slices: TapTable, rows: TapTable, sourceHeight: number, band: Rows): TapTable {
  const height = rows.pairs.length / (2 * rows.count);
  const count = slices.count * rows.count;
  const pairs = new Int32Array(2 * count * band.count);
  for (let y = band.first, at = 0; y < band.first + band.count; y++) {
    for (let tap = 0; tap < count; tap++) {
      const slice = 2 * (Math.floor(y / height) * slices.count + Math.floor(tap / rows.count));
      const row = 2 * ((y % height) * rows.count + (tap % rows.count));
      pairs[at++] = slices.pairs[slice] * sourceHeight + rows.pairs[row];
      pairs[at++] = slices.pairs[slice + 1] * rows.pairs[row + 1];
    }
  }
  return { count, total: slices.total * rows.total, pairs };
}

export function volumePass(step: ResampleStep, { from, to }: Slices): Pass {
  const { filter, wrap, width } = step;
  const [source] = step.inputs;
  const [sourceHeight, height] = [source.height / from, step.height / to];
  const oneSlice: ResampleStep = { ...step, height, inputs: [{ ...source, height: sourceHeight }] };
  const { kernel, cost, twin, table } = resamplePass([oneSlice]);
  const sliceTaps = tapCount(filter, from, to);
  const taps = once(() => {
    const tables = [
      tapTable(filter, wrap[0], source.width, width),
      tapTable(filter, wrap[1], sourceHeight, height),
      tapTable(filter, 'clamp', from, to),
    ];
    return { tables, rings: tables.some(hasNegativeWeight) };
  });

  return stepPass(step, {
    kernel,
    cost: cost * sliceTaps,
    twin: { cost: twin!.cost! * sliceTaps },
    table,
    band(band, offset) {
      const { tables, rings } = taps();
      const [columns, sliceRows, slices] = tables;
      const stacked = rowTaps(slices, sliceRows, sourceHeight, band);
      const [rows, sourceRows] =
        band.count === step.height
          ? [stacked, [{ first: 0, count: source.height }]]
          : bandTaps(stacked, { first: 0, count: band.count }, source.height);
      const sourceSize = { width: source.width, height: rowCount(sourceRows) };
      const level = { size: { width, height: band.count }, sourceSize, columns, rows, offset };
      const params = resampleParams(step, rings, [level]);
      return { sourceRows, params, scratchBytes: tileBytes(level) };
    },
  });
}
