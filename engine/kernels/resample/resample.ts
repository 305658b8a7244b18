import { FORMATS, isFloat } from '../../../core/formats.ts';
import type { ResampleStep } from '../../../core/steps/resample.ts';
import { packRows } from '../shared/bands.ts';
import {
  GENERAL_PARTS,
  layOut,
  noTable,
  once,
  rowCount,
  type Kernel,
  type Pass,
  type Rows,
} from '../shared/pass.ts';
import { srgbUnitsTable } from '../shared/srgb-tables.ts';
import { resampleParams, tileBytes } from './resample-params.ts';
import { hasNegativeWeight, tapCount, tapTable, type TapTable } from './taps.ts';

/** The parts that define `reduce` for a step, and the WASM kernel that does the same. */
export function reducerFor(step: ResampleStep): Kernel {
  if (step.normals) return { name: 'resampleNormals', wgsl: ['taps', 'values', 'resampleNormals'] };
  if (step.reduction !== 'average') return { name: 'resampleFold', wgsl: ['taps', 'fold', 'resampleFold'] };
  if (isFloat(FORMATS[step.format])) return { name: 'resampleFloats', wgsl: ['taps', 'resampleFloats'] };
  return { name: 'resampleUnits', wgsl: ['taps', 'wide', 'srgbUnits', 'resampleUnits'] };
}

/** The taps of some output rows, renumbered to count only the source rows that they name. */
export function bandTaps(table: TapTable, { first, count }: Rows, sourceHeight: number): [TapTable, Rows[]] {
  const pairs = table.pairs.slice(2 * table.count * first, 2 * table.count * (first + count));
  const { sourceRows, places } = packRows(
    pairs.filter((_, at) => at % 2 === 0),
    sourceHeight,
  );
  for (let at = 0; at < pairs.length; at += 2) pairs[at] = places[pairs[at]];
  return [{ ...table, pairs }, sourceRows];
}

/** Of the shader. Dividing and packing a sum take as long as about ten taps. Sums of floats and of normals take twice as long. */
function texelCost({ filter, format, normals, inputs: [input], width, height }: ResampleStep): number {
  const taps = tapCount(filter, input.width, width) * tapCount(filter, input.height, height);
  const channelTaps = (10 + taps) * FORMATS[format].channels;
  return channelTaps / (normals || isFloat(FORMATS[format]) ? 4 : 8);
}

/** A twin unpacks each source texel once. It sums floats in lanes, and whole numbers one axis at a time. */
function twinCost(step: ResampleStep): number {
  if (step.reduction !== 'average') return texelCost(step);
  const { filter, width, height } = step;
  const [input] = step.inputs;
  const format = FORMATS[step.format];
  const [across, down] = [tapCount(filter, input.width, width), tapCount(filter, input.height, height)];
  const sourceTexels = (input.width * input.height) / (width * height);
  if (step.normals || isFloat(format))
    return 2 + (format.channels * (2 + sourceTexels)) / 5 + (across * down) / 8;
  const taps = (down * input.width) / width + across;
  // Weighting by alpha triples the time, but only of the tiles in which alpha varies.
  const sums = step.alphaWeighted || format.bits[0] === 32 ? 1.8 : 1;
  return (sums * format.channels * (6 + 3 * sourceTexels + taps)) / 80;
}

/**
 * Any step by its tap tables. Given a chain of steps, one workgroup makes them all, one after the other:
 * that is for the last small levels, and is never cut into bands.
 */
export function resamplePass(steps: ResampleStep[]): Pass {
  const [head] = steps;
  const [source] = head.inputs;
  const { name, wgsl } = reducerFor(head);
  const taps = once(() => {
    const tables = steps.map(({ filter, wrap, inputs: [input], width, height }) => [
      tapTable(filter, wrap[0], input.width, width),
      tapTable(filter, wrap[1], input.height, height),
    ]);
    return { tables, rings: tables.flat().some(hasNegativeWeight) };
  });

  return {
    kernel: { name, wgsl: [...GENERAL_PARTS, 'resample', ...wgsl] },
    inputs: [source],
    outputs: steps,
    table: FORMATS[head.format].encoding === 'srgb' ? srgbUnitsTable : noTable,
    cost: texelCost(head),
    twin: { cost: twinCost(head) },
    rowAlignment: steps.length > 1 ? head.height : 1,
    band(rows) {
      const { tables, rings } = taps();
      const whole: [TapTable, Rows[]] = [tables[0][1], [{ first: 0, count: source.height }]];
      const [firstRows, sourceRows] =
        rows.count === head.height ? whole : bandTaps(tables[0][1], rows, source.height);
      const regions = layOut(steps, [
        rows,
        ...steps.slice(1).map(({ height }) => ({ first: 0, count: height })),
      ]);
      const levels = steps.map(({ width, inputs: [input] }, level) => ({
        size: { width, height: regions[level].count },
        sourceSize: level === 0 ? { width: input.width, height: rowCount(sourceRows) } : input,
        columns: tables[level][0],
        rows: level === 0 ? firstRows : tables[level][1],
        offset: regions[level].offset,
      }));
      const params = resampleParams(head, rings, levels);
      const scratchBytes = tileBytes(levels[0]);
      return { sourceRows, regions, params, scratchBytes, workgroups: steps.length > 1 ? [1, 1] : undefined };
    },
  };
}
