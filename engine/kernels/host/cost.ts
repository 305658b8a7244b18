import { FORMATS } from '../../../core/formats.ts';
import type { HostStep } from '../../../core/steps/host.ts';

/** For each texel that a step reads or makes, whichever are more, in the unit of `Pass.cost`. Measured at 512². */
const COSTS: Record<Exclude<HostStep['kind'], 'encode'> | 'astc' | 'uastc', number> = {
  crop: 0.05,
  paste: 0.05,
  arrange: 0.25,
  merge: 0.25,
  count: 0.7,
  bleed: 2,
  roughness: 2,
  coverage: 9,
  decode: 1.5,
  astc: 140,
  uastc: 70,
};

export function hostStepCost(step: HostStep): number {
  const texels = Math.max(...[step, step.inputs[0]].map(({ width, height }) => width * height));
  return (
    texels * COSTS[step.kind === 'encode' ? (FORMATS[step.format].codec as 'astc' | 'uastc') : step.kind]
  );
}
