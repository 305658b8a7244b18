import type { HostStep } from '../../../core/steps/host.ts';
import type { Step } from '../../../core/steps/step.ts';
import { imageBytes } from '../../../core/texture.ts';
import { LIMITS, workingBytes } from '../rdo/limits.ts';

/** For each texel that a step reads or makes, whichever are more, in the unit of `Pass.cost`. Measured at 512². */
const COSTS: Record<Exclude<HostStep['kind'], 'rdo'>, number> = {
  crop: 0.05,
  paste: 0.05,
  arrange: 0.25,
  merge: 0.25,
  clamp: 0.7,
  count: 0.7,
  sh1: 0.7,
  bleed: 2,
  roughness: 2,
  coverage: 9,
  decode: 1.5,
};

export function hostStepCost(step: HostStep): number {
  const texels = Math.max(...[step, step.inputs[0]].map(({ width, height }) => width * height));
  return texels * (step.kind === 'rdo' ? LIMITS[step.effort].cost : COSTS[step.kind]);
}

/** The arrays that a step keeps beside its images, in bytes a texel. */
const SCRATCH_BYTES: Partial<Record<HostStep['kind'], number>> = { bleed: 8, coverage: 24 };

/** What a step takes on its thread: a copy of each input, and its own arrays. Blocks are decoded in strips, which are small. */
export function hostStepBytes(step: HostStep): number {
  if (step.kind === 'decode') return 0;
  if (step.kind === 'rdo') return workingBytes(step);
  const inputs: Step[] = step.inputs;
  return inputs.reduce(
    (sum, input) => sum + imageBytes(input),
    step.width * step.height * (SCRATCH_BYTES[step.kind] ?? 0),
  );
}
