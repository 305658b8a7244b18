import { fusedMatrix } from '../../../core/color/space.ts';
import { FORMATS, isFloat, isSigned, type Format } from '../../../core/formats.ts';
import { BRIGHTEST, OVER_RANGE, type ColorStep } from '../../../core/steps/color.ts';
import { codeBuckets, contributions, joinTables, lightOfCodes, thresholds } from './color-tables.ts';
import { floatBits, formatWords, GENERAL_PARTS, layOut, type Kernel, type Pass } from '../shared/pass.ts';

const NONE = new Uint32Array(0);
/** Above any light that the matrix can make of `BRIGHTEST`. */
const UNBOUNDED = 2 ** 127;
const LARGEST_FLOATS: Record<number, number> = { 9: 65408, 11: 65024, 16: 65504, 32: UNBOUNDED };

/** The kernel's parameters are the texel count, the destination's offset, and then `words` from word 4. */
function texelPass(step: ColorStep, kernel: Kernel, table: Uint32Array, words: ArrayLike<number>): Pass {
  return {
    kernel,
    inputs: step.inputs,
    outputs: [step],
    table,
    cost: 1,
    rowAlignment: 1,
    band(rows) {
      const regions = layOut([step], [rows]);
      const params = new Uint32Array(4 + words.length);
      params.set([step.width * rows.count, regions[0].offset]);
      params.set(words, 4);
      return { sourceRows: [rows], regions, params };
    },
  };
}

/** The colour channel in each of an 8-bit texel's first three bytes. */
function byteOrder({ offsets }: Format): number[] {
  return [0, 8, 16].map((offset) => offsets.indexOf(offset));
}

/** Between four-channel 8-bit formats, in integers alone. */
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
  return texelPass(step, { name: 'colorBytes', wgsl: ['colorBytes'] }, words, [...starts.slice(1), 0]);
}

function generalPass(step: ColorStep, from: Format, to: Format): Pass {
  const decodes = !isFloat(from) || step.encodedFloats;
  const { words, starts } = joinTables([
    ...step.from.curves.map((curve) =>
      decodes ? lightOfCodes(curve, isFloat(from) ? 16 : from.bits[0]) : NONE,
    ),
    ...step.to.curves.map((curve) => (isFloat(to) ? NONE : thresholds(curve, to.bits[0]))),
  ]);
  const matrix = fusedMatrix(step.from, step.to);
  const columns = [0, 1, 2].map((column) => matrix.map((row) => row[column]));
  const bounds = [
    isSigned(to) ? -UNBOUNDED : 0,
    isFloat(to) ? UNBOUNDED : 1,
    step.encodedFloats ? OVER_RANGE : BRIGHTEST,
    (isFloat(to) ? LARGEST_FLOATS[to.bits[0]] : 1) * OVER_RANGE,
  ];
  const flags = [step.encodedFloats, step.unpremultiply, step.premultiply, step.background, step.makeFinite];
  return texelPass(step, { name: 'color', wgsl: [...GENERAL_PARTS, 'values', 'color'] }, words, [
    ...formatWords(from),
    ...formatWords(to),
    ...[...columns, step.background ?? [0, 0, 0]].flatMap((vector) => [...vector, 0]).map(floatBits),
    ...[starts.slice(0, 3), starts.slice(3)].flatMap((vector) => [...vector, 0]),
    ...bounds.map(floatBits),
    ...flags.map((flag) => (flag ? 1 : 0)),
    0,
    0,
    0,
  ]);
}

export function colorPasses(step: ColorStep): Pass[] {
  const [from, to] = [FORMATS[step.inputs[0].format], FORMATS[step.format]];
  return [eightBitPass(step, from, to) ?? generalPass(step, from, to)];
}
