import { FORMATS, isFloat, isInteger, isSigned, type Format } from '../../../core/formats.ts';
import type { ChannelSource, ConvertStep, Rounding } from '../../../core/steps/convert.ts';
import { floatBits, formatWords, GENERAL_PARTS, layOut, NO_TABLE, type Pass } from '../shared/pass.ts';
import { srgbFloatTable } from '../shared/srgb-tables.ts';

const CHANNEL_SOURCES: ChannelSource[] = [0, 1, 2, 3, 'zero', 'one'];
const ROUNDINGS: Rounding[] = ['nearest', 'down', 'up'];
const ALPHA_OPERATIONS: ConvertStep['alpha'][] = ['keep', 'premultiply', 'unpremultiply'];
const ROUTES = ['keep-codes', 'rescale-codes', 'through-floats'] as const;
const LARGEST_FLOATS: Record<number, number> = {
  9: 65408,
  10: 64512,
  11: 65024,
  16: 65504,
  32: 2 ** 128 - 2 ** 104,
};

function routeOf(step: ConvertStep, from: Format, to: Format): (typeof ROUTES)[number] {
  if (isFloat(from) || isFloat(to)) return 'through-floats';
  if (isInteger(from) || isInteger(to)) return 'keep-codes';
  const linear = !step.decodeSrgb && to.encoding !== 'srgb' && step.alpha === 'keep';
  return linear ? 'rescale-codes' : 'through-floats';
}

/** The largest float32 magnitude that each channel holds, on one side of zero. */
function rangeWords(format: Format, negative: boolean): number[] {
  return [0, 1, 2, 3].map((channel) => {
    const bits = format.bits[channel] ?? 32;
    if (negative && !isSigned(format)) return 0;
    if (isFloat(format)) return floatBits(LARGEST_FLOATS[bits]);
    if (!isInteger(format)) return floatBits(1);
    const limit = 2 ** (isSigned(format) ? bits - 1 : bits) - (negative ? 0 : 1);
    return floatBits(limit) - (Math.fround(limit) > limit ? 1 : 0);
  });
}

export function convertPass(step: ConvertStep): Pass {
  const [source] = step.inputs;
  const from = FORMATS[source.format];
  const to = FORMATS[step.format];
  const route = routeOf(step, from, to);
  const decodes = step.decodeSrgb && route === 'through-floats';
  return {
    kernel: { name: 'convert', wgsl: [...GENERAL_PARTS, 'values', 'convert'] },
    inputs: [source],
    outputs: [step],
    table: decodes || to.encoding === 'srgb' ? srgbFloatTable(decodes ? from.bits[0] : 1) : NO_TABLE,
    cost: 1,
    rowAlignment: 1,
    band(rows) {
      const regions = layOut([step], [rows]);
      const params = Uint32Array.of(
        ...formatWords(from),
        ...formatWords(to),
        ...step.channels.map((channel) => CHANNEL_SOURCES.indexOf(channel)),
        ...step.rounding.map((rounding) => ROUNDINGS.indexOf(rounding)),
        ...rangeWords(to, false),
        ...rangeWords(to, true),
        step.width * rows.count,
        regions[0].offset,
        ROUTES.indexOf(route),
        Number(decodes),
        ALPHA_OPERATIONS.indexOf(step.alpha),
        Number(step.makeFinite),
        Number(step.measure),
        0,
      );
      return { sourceRows: [rows], regions, params };
    },
  };
}
