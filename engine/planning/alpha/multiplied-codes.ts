// Painting programs multiply a picture's sRGB codes by alpha, where a texture's premultiplied colour is multiplied light.

import type { Warning } from '../../../core/errors.ts';
import { FORMATS, isFloat, isInteger } from '../../../core/formats.ts';
import type { Job } from '../../../core/job.ts';
import { stepsFor, type Step } from '../../../core/steps/step.ts';
import { converted, readSource } from '../conversion.ts';
import { stagesOf, type Operands, type Plan, type Source } from '../plan.ts';
import { ifTranslucent } from './translucency.ts';

function keptWarning({ op }: Job): Warning {
  const remedy =
    op === 'update'
      ? 'make the chain again with outputAlpha=straight'
      : 'give outputAlpha=straight or outputAlpha=premultiplied';
  const message = `the file's sRGB codes are multiplied by alpha, and were kept, so translucent texels will draw too dark; ${remedy}`;
  return { code: 'premultiplied-codes', message };
}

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

/** An update cannot: it keeps its chain's alpha. */
function asksForMultipliedLight(job: Job, { header }: Plan): boolean {
  if (!header?.premultiplied || job.op === 'update') return false;
  const stated = [job, ...stepsOf(job)].some(({ outputAlpha }) => outputAlpha === 'premultiplied');
  return stated || isFloat(FORMATS[header.format]);
}

function stepsOf(job: Job): Record<string, unknown>[] {
  return (job.op === 'pipeline' && job.steps) || [];
}

/** The job that makes the same kind of result from straight colour. */
function fromStraight(job: Job, premultiplied: boolean): Job {
  const steps = stepsOf(job).map((step, index, all) => ({
    ...step,
    ...(index === 0 && { inputAlpha: undefined }),
    ...(index === all.length - 1 && premultiplied && { outputAlpha: undefined }),
  }));
  const outputAlpha = premultiplied ? 'premultiplied' : job.outputAlpha;
  return { ...job, inputAlpha: 'straight', outputAlpha, ...(job.op === 'pipeline' && { steps }) } as Job;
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
  const steps = stepsFor(stagesOf(plan)[0].levels);
  if (!steps.some(readsAsColor)) return plan;

  const premultiplied = plan.header?.premultiplied ?? false;
  if (!asksForMultipliedLight(job, plan) && !steps.some(dividesByAlpha))
    return premultiplied ? ifTranslucent(source, plan, { warning: keptWarning(job) }) : plan;

  const again = planWith(fromStraight(job, premultiplied), { ...operands, sources: [straightened(source)] });
  const revision = 'multiplied-codes/1';
  const revised: Plan = {
    ...again,
    options: plan.options,
    revisions: [...(plan.revisions ?? []), ...(again.revisions ?? []), revision],
  };
  return ifTranslucent(source, revised, { revision });
}
