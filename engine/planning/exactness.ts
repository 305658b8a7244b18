// Which results have the same bytes on every machine. docs/numerics.md makes the promise.

import { containerOf } from '../../core/containers.ts';
import { FORMATS, isFloat } from '../../core/formats.ts';
import { isHostStep } from '../../core/steps/host.ts';
import { stepsFor, type Step } from '../../core/steps/step.ts';
import { stagesOf, type Plan } from './plan.ts';

function isExactStep(step: Step): boolean {
  const floats = [step, ...step.inputs].some(({ format }) => isFloat(FORMATS[format]));
  if (step.kind === 'source' || step.kind === 'encode' || isHostStep(step)) return step.kind !== 'roughness';
  if (step.kind === 'convert') return step.alpha === 'keep' || !floats;
  if (step.kind === 'resample') return !step.normals && (step.reduction !== 'average' || !floats);
  return false;
}

/** Deflate's bytes are those of the zlib in Node. */
export function isExact(plan: Plan): boolean {
  const { options, header } = plan;
  const levels = stagesOf(plan).flatMap((stage) => stage.levels);
  return header !== undefined && !containerOf(options).deflates && stepsFor(levels).every(isExactStep);
}
