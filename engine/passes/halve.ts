// The tuned path: several 2×2 steps in one pass. It gives the bytes of the general resampler.

import { FORMATS, isFloat } from '../../core/formats.ts';
import type { ResampleStep } from '../../core/steps.ts';
import { formatConstant, layOut, NO_TABLE, type Kernel, type Pass, type WgslPart } from './pass.ts';
import { MAX_CHANNELS } from './resample-params.ts';
import { srgbUnitsTable } from './srgb-tables.ts';

const MAX_LEVELS = 6;

/** The parts that define `combine` for each kernel. */
const COMBINES = {
  halveUnorm8: ['halveUnorm8'],
  halveSrgb8: ['srgbUnits', 'halveSrgb8'],
  halveUnits: ['halveUnits'],
  halveFloats: ['halveFloats'],
  halveFold: ['fold', 'halveFold'],
} satisfies Record<string, WgslPart[]>;

export type HalvingKernel = keyof typeof COMBINES;

export const HALVING_KERNELS = Object.keys(COMBINES) as HalvingKernel[];

/** The kernel for a step whose every texel comes from its own 2×2 block, if there is one. */
export function halvingKernel(step: ResampleStep): HalvingKernel | undefined {
  const [input] = step.inputs;
  const halves = (from: number, to: number): boolean =>
    to === Math.max(1, from >> 1) && (from % 2 === 0 || from === 1 || step.filter === 'spd');
  const boxLike = step.filter === 'area' || step.filter === 'bilinear' || step.filter === 'spd';
  const format = FORMATS[step.format];
  if (!boxLike || !halves(input.width, step.width) || !halves(input.height, step.height)) return undefined;
  if (format.bytes < 4 || step.normals) return undefined;

  if (step.reduction !== 'average') return 'halveFold';
  if (isFloat(format)) return step.finite ? 'halveFloats' : undefined;
  if (format.encoding === 'srgb') return 'halveSrgb8';
  if (step.alphaWeighted) return undefined;
  return format.encoding === 'unorm' && format.bits[0] === 8 ? 'halveUnorm8' : 'halveUnits';
}

/** The general kernels take their format as a parameter. A halving kernel is compiled for one. */
function specialized(
  name: HalvingKernel,
  { format, alphaWeighted, reduction }: ResampleStep,
  side: number,
  tiled: boolean,
): Kernel {
  const prelude = [
    formatConstant(FORMATS[format]),
    `const ALPHA_WEIGHTED = ${alphaWeighted};`,
    `const MAX_CHANNELS = ${MAX_CHANNELS[reduction]}u;`,
    `const SIDE = ${side}u;`,
    `const TILED = ${tiled};`,
  ];
  return {
    name,
    wgsl: ['texel', 'floatBits', 'halve', 'halveBuffers', ...COMBINES[name]],
    prelude: prelude.join('\n'),
  };
}

/** `mostLevels` sizes the GPU's workgroups. An invocation makes two levels without any workgroup memory. */
export function halvePass(kernel: HalvingKernel, steps: ResampleStep[], mostLevels: number): Pass {
  const tiled = mostLevels > 2;
  const side = tiled ? 2 ** (mostLevels - 2) : 8;
  const [head] = steps;
  const [source] = head.inputs;
  return {
    kernel: specialized(kernel, head, side, tiled),
    inputs: [source],
    outputs: steps,
    table: kernel === 'halveSrgb8' ? srgbUnitsTable() : NO_TABLE,
    taps: 4,
    rowAlignment: 2 ** (steps.length - 1),
    band({ first, count }) {
      const last = first + count === head.height;
      const regions = layOut(
        steps,
        steps.map(({ height }, level) => ({
          first: first >> level,
          count: (last ? height : (first + count) >> level) - (first >> level),
        })),
      );
      const params = new Uint32Array(4 + 4 * MAX_LEVELS);
      params.set([source.width, 2 * count, steps.length, Number(head.alphaWeighted)]);
      for (const [level, region] of regions.entries()) {
        params.set([steps[level].width, region.count, region.offset], 4 + 4 * level);
      }
      const sourceRows = [{ first: 2 * first, count: 2 * count }];
      return {
        sourceRows,
        regions,
        params,
        workgroups: [Math.ceil(head.width / (2 * side)), Math.ceil(count / (2 * side))],
      };
    },
  };
}
