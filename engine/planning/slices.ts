// Volumes. A step holds a whole level, with its slices one below the other, and the file holds the slices.

import { refuse } from '../../core/errors.ts';
import { OPERATION_NAMES, traitsOf } from '../../core/job.ts';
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

/** Cuts a volume's finished levels into their slices, which are then compressed one by one. */
export function withSlices(plan: Plan): Plan {
  const { header } = plan;
  if (!header?.depth || plan.assemble) return plan;
  return {
    ...plan,
    assemble: async (images) => images.map(([level], index) => unstack(level, imageCount(header, index))),
  };
}
