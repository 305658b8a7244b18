// `quality` below 100, as rate-distortion optimization of an encoder's blocks.

import { FORMATS, type Format } from '../../../core/formats.ts';
import type { Revision } from '../../../core/revisions.ts';
import { RDO_CODECS, type BlockStep, type EncodeStep } from '../../../core/steps/blocks.ts';
import { codeUnit } from '../../kernels/rdo/codes.ts';
import type { Plan } from '../plan.ts';

/** It changes with anything in engine/kernels/rdo/ or in this file that changes a block. */
const RECIPE: Revision = 'rdo/1';

/** A format with fewer bits a texel has larger errors to begin with, so the same loss in dB takes a larger λ. */
function formatFactor({ codec, blockWidth, blockHeight }: Format): number {
  const area = (blockWidth * blockHeight) / 16;
  return codec === 'bc1' || codec === 'bc3' ? 4 : area * area;
}

/** The curve makes each step of `quality` take about as much off a file. */
function lambdaOf(quality: number, blocks: Format, texels: Format): number {
  const [s, unit] = [(100 - quality) / 25, codeUnit(texels)];
  return (s + s * s * s) * formatFactor(blocks) * unit * unit;
}

/** The job's `quality`, if that changes these blocks. At 100 a plan stays as it is, and so does its key in a cache. */
export function rdoQuality({ quality = 100 }: { quality?: number }, { codec }: Format): number | undefined {
  return quality < 100 && RDO_CODECS.some((own) => own === codec) ? quality : undefined;
}

export function atQuality(step: EncodeStep, quality: number | undefined): BlockStep {
  if (quality === undefined) return step;
  const [texels] = step.inputs;
  const lambda = lambdaOf(quality, FORMATS[step.format], FORMATS[texels.format]);
  return { ...step, kind: 'rdo', inputs: [texels, step], lambda };
}

export function withQuality(plan: Plan, quality: number | undefined): Plan {
  if (quality === undefined) return plan;
  return { ...plan, recipe: `${plan.recipe}+${RECIPE}`, options: { ...plan.options, quality } };
}
