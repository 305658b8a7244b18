// A window of a resampling: the whole step's own kernel and weights, on fewer texels.

import type { WindowStep } from '../../../core/steps/update.ts';
import { once, stepPass, type Pass } from '../shared/pass.ts';
import { resamplePass } from './resample.ts';
import { resampleParams, tileBytes } from './resample-params.ts';
import { tapTable, type TapTable } from './taps.ts';

/**
 * The taps of `count` texels from `first`, with indices counted from `start`. A tap past `length` has no
 * weight, and is moved inside.
 */
function cutTaps(table: TapTable, first: number, count: number, start: number, length: number): Int32Array {
  return table.pairs
    .slice(2 * table.count * first, 2 * table.count * (first + count))
    .map((value, at) => (at % 2 === 1 ? value : Math.min(Math.max(value - start, 0), length - 1)));
}

export function windowPass(step: WindowStep): Pass {
  const { whole, from, to } = step;
  const [source] = whole.inputs;
  const { kernel, cost, twin, table } = resamplePass([whole]);
  const tables = once(() => [
    tapTable(whole.filter, whole.wrap[0], source.width, whole.width),
    tapTable(whole.filter, whole.wrap[1], source.height, whole.height),
  ]);

  return stepPass(step, {
    kernel,
    cost,
    twin,
    table,
    band({ first, count }, offset) {
      const [columns, rows] = tables();
      const layerTaps = cutTaps(rows, to.y, to.height, from.y, from.height);
      // Every layer has the same row taps, further down the stack.
      const stackTaps = Int32Array.from({ length: 2 * rows.count * count }, (_, index) => {
        const at = 2 * rows.count * first + index;
        const layerTop = Math.floor(at / layerTaps.length) * from.height;
        return layerTaps[at % layerTaps.length] + (at % 2 === 0 ? layerTop : 0);
      });
      const top = first === 0 ? 0 : stackTaps[0];
      const sourceRows = { first: top, count: stackTaps[stackTaps.length - 2] + 1 - top };
      const rowTaps = cutTaps({ ...rows, pairs: stackTaps }, 0, count, top, sourceRows.count);

      const level = {
        size: { width: to.width, height: count },
        sourceSize: { width: from.width, height: sourceRows.count },
        columns: { ...columns, pairs: cutTaps(columns, to.x, to.width, from.x, from.width) },
        rows: { ...rows, pairs: rowTaps },
        offset,
      };
      // A window is only ever cut from a box filter, which does not ring.
      const params = resampleParams(whole, false, [level]);
      return { sourceRows: [sourceRows], params, scratchBytes: tileBytes(level) };
    },
  });
}
