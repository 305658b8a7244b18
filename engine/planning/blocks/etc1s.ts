// `encode=etc1s`. Its steps are not a backend's: all levels and layers share codebooks, so engine/run/etc1s.ts runs them as one.

import { refuse } from '../../../core/errors.ts';
import { ETC1S_QUALITY } from '../../../core/steps/blocks.ts';
import { unused, type Plan } from '../plan.ts';

interface Etc1sJob {
  container?: string;
  quality?: number;
  zstd?: number;
}

/** `planTexels` plans a job's levels in RGBA8. */
export function planEtc1s<Job extends Etc1sJob>(job: Job, planTexels: (job: Job) => Plan): Plan {
  const { container = 'ktx2', quality = ETC1S_QUALITY } = job;
  if (container !== 'ktx2')
    refuse(`container=${container} has no place for the codebooks of encode=etc1s; use ktx2`);
  const plan = planTexels({ ...job, zstd: undefined });
  if (!plan.header) return plan;
  return {
    ...plan,
    options: { ...plan.options, quality },
    warnings: [...plan.warnings, ...unused<Etc1sJob>(job, ['zstd'], 'ETC1S is supercompressed already')],
  };
}
