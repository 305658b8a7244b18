// The tuned path: several 2×2 steps in one pass. It gives the bytes of the general resampler.

import { FORMATS, isFloat } from '../../../core/formats.ts';
import type { ResampleStep } from '../../../core/steps/resample.ts';
import { MAX_CHANNELS } from '../resample/resample-params.ts';
import { pack } from '../shared/pack.ts';
import {
  formatConstant,
  layOut,
  noTable,
  type Kernel,
  type Pass,
  type Region,
  type Rows,
  type WgslPart,
} from '../shared/pass.ts';
import { srgbUnitsTable } from '../shared/srgb-tables.ts';
import { HalveParams, type Ramps } from '../structs.generated.ts';

const HALVING_PARTS: WgslPart[] = [
  'texel',
  'floatBits',
  'srgbUnits',
  'srgbWorkgroup',
  'halveLevels',
  'halveBuffers',
];

/** The parts that define `combine` for each kernel. */
const COMBINES = {
  halveUnorm8: ['halveUnorm8'],
  halveSrgb8: ['halveSrgb8'],
  halveUnits: ['halveUnits'],
  halveFloats: ['halveFloats'],
  halveFold: ['fold', 'halveFold'],
} satisfies Record<string, WgslPart[]>;

export type HalvingKernel = keyof typeof COMBINES;

export const HALVING_KERNELS = Object.keys(COMBINES) as HalvingKernel[];

/** Whether a step halves whole-word texels with a filter that takes at most three of them along an axis. */
export function isBoxHalving({ inputs: [input], ...step }: ResampleStep): boolean {
  const halves =
    step.width === Math.max(1, input.width >> 1) && step.height === Math.max(1, input.height >> 1);
  const boxLike = step.filter === 'area' || step.filter === 'bilinear' || step.filter === 'spd';
  return halves && boxLike && FORMATS[step.format].bytes >= 4 && !step.normals;
}

/** The kernel for a step whose every texel comes from its own 2×2 block, if there is one. */
export function halvingKernel(step: ResampleStep): HalvingKernel | undefined {
  const [{ width, height }] = step.inputs;
  const paired = (size: number): boolean => size % 2 === 0 || size === 1 || step.filter === 'spd';
  if (!isBoxHalving(step) || !paired(width) || !paired(height)) return undefined;

  const format = FORMATS[step.format];
  if (step.reduction !== 'average') return 'halveFold';
  if (isFloat(format)) return step.finite ? 'halveFloats' : undefined;
  if (format.encoding === 'srgb') return 'halveSrgb8';
  if (step.alphaWeighted) return undefined;
  return format.encoding === 'unorm' && format.bits[0] === 8 ? 'halveUnorm8' : 'halveUnits';
}

/** The general kernels take their format as a parameter. A halving kernel is compiled for one, and for one rule. */
export function halvingShader(
  { format, alphaWeighted, reduction }: ResampleStep,
  parts: WgslPart[],
  side: number,
  tiled: boolean,
): Omit<Kernel, 'name'> {
  const words = FORMATS[format].bytes / 4;
  const prelude = [
    formatConstant('FORMAT', FORMATS[format]),
    `alias Words = ${words === 1 ? 'u32' : `vec${words}u`};`,
    `fn words_of(texel: vec4u) -> Words { return texel.${'xyzw'.slice(0, words)}; }`,
    `fn texel_of(words: Words) -> vec4u { return vec4(words${', 0u'.repeat(4 - words)}); }`,
    `const ALPHA_WEIGHTED = ${alphaWeighted};`,
    `const AVERAGES = ${reduction === 'average'};`,
    `const MAX_CHANNELS = ${MAX_CHANNELS[reduction]}u;`,
    `const SIDE = ${side}u;`,
    `const TILED = ${tiled};`,
  ];
  return { wgsl: [...new Set([...HALVING_PARTS, ...parts])], prelude: prelude.join('\n') };
}

/** Only odd steps have a `span` and `ramps`. */
export function halvingParams(
  steps: ResampleStep[],
  read: Rows,
  regions: Region[],
  span = 0,
  ramps: Ramps[] = [],
): Uint32Array {
  const [head] = steps;
  return pack(HalveParams, {
    sourceSize: [head.inputs[0].width, read.count],
    levelCount: steps.length,
    alphaWeighted: head.alphaWeighted,
    levels: regions.map(({ count, offset }, level) => {
      const [x, y] = ramps[level]?.total ?? [1, 1];
      return { size: [steps[level].width, count], offset, inverseTotal: 1 / (x * y) };
    }),
    span,
    ramps,
  });
}

/** `mostLevels` sizes the GPU's workgroups. An invocation makes two levels without any workgroup memory. */
export function halvePass(kernel: HalvingKernel, steps: ResampleStep[], mostLevels: number): Pass {
  const tiled = mostLevels > 2;
  const side = tiled ? 2 ** (mostLevels - 2) : 8;
  const [head] = steps;
  const [source] = head.inputs;
  return {
    kernel: {
      name: kernel,
      ...halvingShader(head, ['halve', 'halveBlocks', ...COMBINES[kernel]], side, tiled),
    },
    inputs: [source],
    outputs: steps,
    table: kernel === 'halveSrgb8' ? srgbUnitsTable : noTable,
    cost: 1,
    twin: kernel === 'halveUnorm8' ? { inline: true } : { handOverBytes: 4 << 20 },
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
      const read = { first: 2 * first, count: 2 * count };
      return {
        sourceRows: [read],
        regions,
        params: halvingParams(steps, read, regions),
        workgroups: [Math.ceil(head.width / (2 * side)), Math.ceil(count / (2 * side))],
      };
    },
  };
}
