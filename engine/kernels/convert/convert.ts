import { FORMATS, isFloat, isInteger, isSigned, type Format } from '../../../core/formats.ts';
import type { ConvertStep } from '../../../core/steps/convert.ts';
import { pack } from '../shared/pack.ts';
import { floatBits, formatFields, GENERAL_PARTS, noTable, stepPass, type Pass } from '../shared/pass.ts';
import { srgbFloatTable } from '../shared/srgb-tables.ts';
import { ConvertParams, PICK_ONE, PICK_ZERO } from '../structs.generated.ts';

const CONSTANT_PICKS = { zero: PICK_ZERO, one: PICK_ONE };
const LARGEST_FLOATS: Record<number, number> = {
  9: 65408,
  10: 64512,
  11: 65024,
  16: 65504,
  32: 2 ** 128 - 2 ** 104,
};

const SHORTCUT_COST = 0.3;
/** The most that convert-floats.as.ts needs. */
const SHORTCUT_TABLE_BYTES = 16384;

function routeOf(step: ConvertStep, from: Format, to: Format): ConvertParams['route'] {
  if (isFloat(from) || isFloat(to)) return 'through-floats';
  if (isInteger(from) || isInteger(to)) return 'keep-codes';
  const linear = !step.decodeSrgb && to.encoding !== 'srgb' && step.alpha === 'keep';
  return linear ? 'rescale-codes' : 'through-floats';
}

function isFloat32(format: Format): boolean {
  return format.encoding === 'float' && format.bits[0] === 32;
}

function isUnorm8({ encoding, bits }: Format): boolean {
  return (encoding === 'unorm' || encoding === 'srgb') && bits[0] === 8;
}

function shortcutOf(step: ConvertStep, from: Format, to: Format): ConvertParams['shortcut'] {
  const plain = step.alpha === 'keep' && !step.measure && step.rounding.every((way) => way === 'nearest');
  const picks = step.channels.slice(0, to.channels);
  if (!plain || picks.some((pick) => typeof pick === 'number' && pick >= from.channels)) return 'no-shortcut';
  if (isFloat32(to) && isUnorm8(from)) return 'bytes-to-floats';
  if (isFloat32(to) && isFloat32(from)) return 'floats-to-floats';
  const inOrder = ['0,1,2,3', '0,1,2,one'].includes(picks.join()) && to.offsets[0] === 0;
  return isFloat32(from) && isUnorm8(to) && inOrder ? 'floats-to-bytes' : 'no-shortcut';
}

/** No texel can be NaN, Inf or out of range. */
export function countsNothing(step: ConvertStep): boolean {
  return isUnorm8(FORMATS[step.inputs[0].format]) && isFloat32(FORMATS[step.format]) && !step.measure;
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
  const from = FORMATS[step.inputs[0].format];
  const to = FORMATS[step.format];
  const route = routeOf(step, from, to);
  const decodes = step.decodeSrgb && route === 'through-floats';
  const shortcut = shortcutOf(step, from, to);
  return stepPass(step, {
    kernel: { name: 'convert', wgsl: [...GENERAL_PARTS, 'values', 'convert'] },
    cost: to.channels,
    twin: shortcut === 'no-shortcut' ? undefined : { cost: SHORTCUT_COST },
    table: () => (decodes || to.encoding === 'srgb' ? srgbFloatTable(decodes ? from.bits[0] : 1) : noTable()),
    band: (rows, destOffset) => ({
      sourceRows: [rows],
      params: pack(ConvertParams, {
        source: formatFields(from),
        dest: formatFields(to),
        picks: step.channels.map((pick) => (typeof pick === 'number' ? pick : CONSTANT_PICKS[pick])),
        directions: step.rounding,
        highest: rangeWords(to, false),
        lowest: rangeWords(to, true),
        texels: step.width * rows.count,
        destOffset,
        route,
        decodeSrgb: decodes,
        alpha: step.alpha,
        makeFinite: step.makeFinite,
        measure: step.measure,
        shortcut,
      }),
      scratchBytes: SHORTCUT_TABLE_BYTES,
    }),
  });
}
