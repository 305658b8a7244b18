import { fusedMatrix } from '../../../core/color/space.ts';
import { FORMATS, isFloat, isSigned, type Format } from '../../../core/formats.ts';
import { BRIGHTEST, OVER_RANGE, type ColorStep } from '../../../core/steps/color.ts';
import { pack } from '../shared/pack.ts';
import { formatFields, GENERAL_PARTS, joinTables, once, stepPass, type Pass } from '../shared/pass.ts';
import { ColorBytesParams, ColorParams } from '../structs.generated.ts';
import { codeBuckets, contributions, lightOfCodes, thresholds } from './color-tables.ts';

const NONE = new Uint32Array(0);
/** Above any light that the matrix can make of `BRIGHTEST`. */
const UNBOUNDED = 2 ** 127;
const LARGEST_FLOATS: Record<number, number> = { 9: 65408, 11: 65024, 16: 65504, 32: UNBOUNDED };

/** The colour channel in each of an 8-bit texel's first three bytes. */
function byteOrder({ offsets }: Format): number[] {
  return [0, 8, 16].map((offset) => offsets.indexOf(offset));
}

/** Between four-channel 8-bit formats, in integers alone. Its tables are small, and say whether it can run. */
function eightBitPass(step: ColorStep, from: Format, to: Format): Pass | undefined {
  const fourBytes = [from, to].every(({ bits }) => bits[3] === 8);
  if (!fourBytes || step.unpremultiply || step.premultiply) return undefined;
  const [read, written] = [byteOrder(from), byteOrder(to)];
  const matrix = fusedMatrix(step.from, step.to);
  const terms = contributions(
    read.map((channel) => step.from.curves[channel]),
    written.map((row) => read.map((column) => matrix[row][column])),
  );
  const tables = written.map((channel) => codeBuckets(step.to.curves[channel]));
  if (!terms || !tables.every((table) => table !== undefined)) return undefined;
  const { words, starts } = joinTables([terms, ...tables]);
  return stepPass(step, {
    kernel: { name: 'colorBytes', wgsl: ['colorBytes'] },
    cost: 0.3,
    table: () => words,
    band: (rows, destOffset) => ({
      sourceRows: [rows],
      params: pack(ColorBytesParams, {
        texels: step.width * rows.count,
        destOffset,
        buckets: starts.slice(1),
      }),
    }),
  });
}

function generalPass(step: ColorStep, from: Format, to: Format): Pass {
  const decodes = !isFloat(from) || step.encodedFloats;
  const tables = once(() =>
    joinTables([
      ...step.from.curves.map((curve) =>
        decodes ? lightOfCodes(curve, isFloat(from) ? 16 : from.bits[0]) : NONE,
      ),
      ...step.to.curves.map((curve) => (isFloat(to) ? NONE : thresholds(curve, to.bits[0]))),
    ]),
  );
  const matrix = fusedMatrix(step.from, step.to);
  return stepPass(step, {
    kernel: { name: 'color', wgsl: [...GENERAL_PARTS, 'values', 'color'] },
    cost: 6,
    table: () => tables().words,
    band: (rows, destOffset) => ({
      sourceRows: [rows],
      params: pack(ColorParams, {
        texels: step.width * rows.count,
        destOffset,
        source: formatFields(from),
        dest: formatFields(to),
        matrix: [0, 1, 2].map((column) => matrix.map((row) => row[column])),
        background: step.background ?? [],
        lightTables: tables().starts.slice(0, 3),
        thresholdTables: tables().starts.slice(3),
        least: isSigned(to) ? -UNBOUNDED : 0,
        most: isFloat(to) ? UNBOUNDED : 1,
        largestRead: step.encodedFloats ? OVER_RANGE : BRIGHTEST,
        largestStored: (isFloat(to) ? LARGEST_FLOATS[to.bits[0]] : 1) * OVER_RANGE,
        encodedFloats: step.encodedFloats,
        unpremultiply: step.unpremultiply,
        premultiply: step.premultiply,
        flatten: step.background !== undefined,
        makeFinite: step.makeFinite,
      }),
    }),
  });
}

export function colorPass(step: ColorStep): Pass {
  const [from, to] = [FORMATS[step.inputs[0].format], FORMATS[step.format]];
  return eightBitPass(step, from, to) ?? generalPass(step, from, to);
}
