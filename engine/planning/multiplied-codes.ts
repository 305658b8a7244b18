// Painting programs multiply a picture's sRGB codes by alpha, where a texture's premultiplied colour is multiplied light.

import type { Warning } from '../../core/errors.ts';
import { FORMATS, isFloat, isInteger } from '../../core/formats.ts';
import type { Job } from '../../core/job.ts';
import { stepsFor, type Step } from '../../core/steps/step.ts';
import { converted, readSource } from './conversion.ts';
import type { Operands, Plan, Source } from './plan.ts';
import { ifTranslucent } from './translucency.ts';

const KEPT: Warning = {
  code: 'premultiplied-codes',
  message:
    "the file's sRGB codes are multiplied by alpha, and were kept, so translucent texels will draw too dark; give outputAlpha=straight or outputAlpha=premultiplied",
};

function hasMultipliedCodes({ premultiplied, declaresFormat, format, taggedTransfer }: Source): boolean {
  const own = FORMATS[format];
  return premultiplied && !declaresFormat && !isFloat(own) && !isInteger(own) && taggedTransfer !== 'linear';
}

/** Whether a step takes codes as encoded light. */
function readsAsColor(step: Step): boolean {
  if (step.kind === 'convert' || step.kind === 'stats') return step.decodeSrgb;
  return step.kind === 'color' || FORMATS[step.format].encoding === 'srgb';
}

function dividesByAlpha(step: Step): boolean {
  if (step.kind === 'stats') return step.mode === 'weighted' && step.alpha === 'premultiplied';
  return step.kind === 'convert'
    ? step.alpha === 'unpremultiply'
    : step.kind === 'color' && step.unpremultiply;
}

function straightened(source: Source): Source {
  const steps = Array.from({ length: source.levelCount }, (_, level) =>
    converted(readSource(source, 'data', level), FORMATS[source.format], { alpha: 'unpremultiply' }),
  );
  return { ...source, steps, premultiplied: false };
}

/**
 * A job that would divide such a picture's light by alpha, or that asks for premultiplied colour, divides its codes
 * first. Any other job keeps the stored values, with a warning.
 */
export function planMultipliedCodes(
  job: Job,
  operands: Operands,
  planWith: (job: Job, operands: Operands) => Plan,
): Plan {
  const plan = planWith(job, operands);
  const [source, ...others] = operands.sources;
  if (others.length > 0 || job.inputAlpha === 'straight' || !hasMultipliedCodes(source)) return plan;
  const steps = stepsFor(plan.levels);
  if (!steps.some(readsAsColor)) return plan;

  const premultiplied = plan.header?.premultiplied ?? false;
  const asked =
    premultiplied && (job.outputAlpha === 'premultiplied' || isFloat(FORMATS[plan.header!.format]));
  if (!asked && !steps.some(dividesByAlpha))
    return premultiplied ? ifTranslucent(source, plan, { warning: KEPT }) : plan;

  const outputAlpha = premultiplied ? 'premultiplied' : job.outputAlpha;
  const again = planWith(
    { ...job, inputAlpha: undefined, outputAlpha },
    { ...operands, sources: [straightened(source)] },
  );
  const revision = 'multiplied-codes/1';
  const revised: Plan = {
    ...again,
    options: plan.options,
    revisions: [...(again.revisions ?? []), revision],
  };
  return ifTranslucent(source, revised, { revision });
}
