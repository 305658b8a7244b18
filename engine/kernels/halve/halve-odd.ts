// The tuned path for odd sizes: steps of 3×3 taps, several to a pass where they are small. It gives the bytes of
// the general resampler.

import { FORMATS } from '../../../core/formats.ts';
import type { Filter, ResampleStep } from '../../../core/steps/resample.ts';
import { reducerFor } from '../resample/resample.ts';
import { layOut, noTable, type Kernel, type Pass } from '../shared/pass.ts';
import { srgbUnitsTable } from '../shared/srgb-tables.ts';
import { halvingParams, halvingShader, isBoxHalving } from './halve.ts';

/** Four levels a pass compute each texel about four times, which pays while a dispatch's latency is most of its time. */
const SMALL_SOURCE_TEXELS = 2 ** 18;

/** Three weights along one axis, as halve-levels.wgsl describes them. They equal those of the tap table. */
interface Ramp {
  first: number;
  last: number;
  slope: number;
  total: number;
}

function rampOf(filter: Filter, from: number, to: number): Ramp {
  if (from !== 2 * to + 1 || filter === 'spd') return { first: 1, last: 0, slope: 0, total: 2 };
  if (filter === 'area') return { first: to, last: 1, slope: 1, total: from };
  return { first: to - 1, last: 1 - to, slope: 2, total: 2 * to };
}

/**
 * Where resample-bytes.wgsl splits its sums, if it can make the step at all. Weight times an 8-bit code must fit in
 * 32 bits. Times 22 bits of light as well, it must fit in 49, or in 54 when it is split at 5 bits.
 */
function splitBitsOf(
  { format, reduction, alphaWeighted }: ResampleStep,
  totalWeight: number,
): number | undefined {
  const { encoding, bits } = FORMATS[format];
  if (reduction !== 'average' || bits[0] !== 8 || totalWeight > 2 ** 24) return undefined;
  if (encoding === 'srgb') return totalWeight > 2 ** 19 ? 5 : 0;
  return encoding === 'unorm' && (!alphaWeighted || totalWeight <= 2 ** 18) ? 0 : undefined;
}

function shaderOf(head: ResampleStep, totalWeight: number, side: number): Omit<Kernel, 'name'> {
  const splitBits = splitBitsOf(head, totalWeight);
  if (splitBits === undefined) return halvingShader(head, ['halveOdd', ...reducerFor(head).wgsl], side, true);
  const { wgsl, prelude } = halvingShader(head, ['halveOdd', 'taps', 'resampleBytes'], side, true);
  return { wgsl, prelude: `${prelude}\nconst SPLIT_BITS = ${splitBits}u;` };
}

/** The pass that makes the first steps of `chain`, if it can make any. `side` is that of the GPU's workgroups. */
export function halveOddPass(chain: ResampleStep[], side: number): Pass | undefined {
  const [head] = chain;
  const [source] = head.inputs;
  const most = source.width * source.height <= SMALL_SOURCE_TEXELS ? Math.log2(side) : 1;
  const end = chain.findIndex((step, level) => level === most || !isBoxHalving(step));
  if (end === 0) return undefined;

  const steps = end < 0 ? chain : chain.slice(0, end);
  const span = steps.length === 1 ? side : (side >> (steps.length - 1)) - 1;
  const ramps = steps.map(({ filter, inputs: [input], width, height }) => [
    rampOf(filter, input.width, width),
    rampOf(filter, input.height, height),
  ]);
  const totals = ramps.map(([x, y]) => x.total * y.total);
  return {
    kernel: { name: 'halveOdd', ...shaderOf(head, Math.max(...totals), side) },
    inputs: [source],
    outputs: steps,
    table: FORMATS[head.format].encoding === 'srgb' ? srgbUnitsTable : noTable,
    cost: 9,
    rowAlignment: steps.length > 1 ? head.height : 1,
    band({ first, count }) {
      const later = steps.slice(1).map(({ height }) => ({ first: 0, count: height }));
      const regions = layOut(steps, [{ first, count }, ...later]);
      const read = { first: 2 * first, count: Math.min(2 * count + 1, source.height - 2 * first) };
      const bandRamps = ramps.map(([x, y]) => ({
        first: [x.first, y.first - y.slope * first],
        last: [x.last, y.last + y.slope * first],
        slope: [x.slope, y.slope],
        total: [x.total, y.total],
      }));
      const own = span << (steps.length - 1);
      return {
        sourceRows: [read],
        regions,
        params: halvingParams(steps, read, regions, span, bandRamps),
        workgroups: [Math.ceil(head.width / own), Math.ceil(count / own)],
      };
    },
  };
}
