// The tuned path: several 2×2 steps in one pass. It gives the bytes of the general resampler.

import { FORMATS, isFloat } from '../../core/formats.ts';
import type { ResampleStep } from '../../core/steps.ts';
import { layOut, NO_TABLE, type KernelName, type Pass } from './pass.ts';
import { srgbUnitsTable } from './srgb-tables.ts';

const MAX_LEVELS = 6;

/** The kernel for a step whose every texel comes from its own 2×2 block, if there is one. */
export function halvingKernel(step: ResampleStep): KernelName | undefined {
  const [input] = step.inputs;
  const halves = (from: number, to: number): boolean =>
    to === Math.max(1, from >> 1) && (from % 2 === 0 || from === 1 || step.filter === 'spd');
  const boxLike = step.filter === 'area' || step.filter === 'bilinear' || step.filter === 'spd';
  const format = FORMATS[step.format];
  if (!boxLike || !halves(input.width, step.width) || !halves(input.height, step.height)) return undefined;
  if (format.bytes < 4) return undefined;

  if (step.reduction !== 'average') return 'halveFold';
  if (isFloat(format)) return step.finite ? 'halveFloats' : undefined;
  if (format.encoding === 'srgb') return 'halveSrgb8';
  if (step.alphaWeighted) return undefined;
  return format.encoding === 'unorm' && format.bits[0] === 8 ? 'halveUnorm8' : 'halveUnits';
}

export function halvePass(kernel: KernelName, steps: ResampleStep[]): Pass {
  const [head] = steps;
  const [source] = head.inputs;
  return {
    kernel,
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
      return { sourceRows: [{ first: 2 * first, count: 2 * count }], regions, params };
    },
  };
}
