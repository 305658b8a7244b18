// A job as compression, targets and presets see it, whichever operation it has.

import type { FormatName } from '../../core/formats.ts';
import type { Values } from '../../core/operations/operation.ts';
import type { outputOptions } from '../../core/operations/shared-options.ts';
import type { Plan } from './plan.ts';
import type { StoredAs } from './blocks/stored-as.ts';

type Options = Record<string, unknown>;

/** The options of any job that compression and targets read or set. */
export type TextureJob = Values<typeof outputOptions> & {
  op: string;
  format?: FormatName;
  size?: string | number;
  baseLevel?: number;
  /** Set while a job is planned in the texels of a block format. */
  storedAs?: StoredAs;
  flipY?: boolean;
  steps?: (Options & { op: string })[];
};

/** Plans a job. It may be called several times, to see what other options would give. */
export type PlanWith = (job: TextureJob) => Plan;

/** The job's one operation, or each of a pipeline's, with its resolved options. */
export function resolvedSteps({ op }: TextureJob, { options }: Plan): (Options & { op: string })[] {
  return (options.steps as TextureJob['steps']) ?? [{ op, ...options }];
}

/** The operation that makes the result. */
export function lastStep(job: TextureJob, plan: Plan): Options & { op: string } {
  const steps = resolvedSteps(job, plan);
  return steps[steps.length - 1];
}
