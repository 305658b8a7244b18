// Volumes. A step holds a whole level, with its slices one below the other, and the file holds the slices.

import { refuse } from '../../core/errors.ts';
import { OPERATION_NAMES, traitsOf } from '../../core/job.ts';
import type { Step } from '../../core/steps/step.ts';
import { describeExtent, imageCount, unstack } from '../../core/texture.ts';
import type { Plan, Source } from './plan.ts';

export function checkTakesVolumes({ op }: { op: string }, sources: Source[]): void {
  const volume = sources.find(({ depth }) => depth !== undefined);
  if (!volume || traitsOf({ op }).takesVolumes) return;
  const takers = OPERATION_NAMES.filter((name) => traitsOf({ op: name }).takesVolumes);
  refuse(
    `${op} does not take a volume, and this one is ${describeExtent(volume)}; ` +
      `give volume=false to take its slices as layers, or use one of ${takers.join(', ')}`,
  );
}

/** `layers` of the `count` layers or slices in a step, from `firstLayer`. `mirrorY` reverses the rows of each. */
export function cropLayers(step: Step, count: number, firstLayer: number, layers = 1, mirrorY = false): Step {
  const { format, width } = step;
  const height = step.height / count;
  const box = { x: 0, y: 0, width, height, firstLayer, layers };
  return {
    kind: 'crop',
    inputs: [step],
    format,
    width,
    height: height * layers,
    box,
    layerHeight: height,
    mirrorY,
  };
}

/** Cuts a volume's finished levels into their slices, which are then compressed one by one. */
export function withSlices(plan: Plan): Plan {
  const { header } = plan;
  if (!header?.depth) return plan;
  return {
    ...plan,
    assemble: async (images) => images.map(([level], index) => unstack(level, imageCount(header, index))),
  };
}
