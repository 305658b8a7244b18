// What verifying our own result and verifying a candidate share.

import { failIfStrict, type Warning } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { Criteria } from '../../core/operations/verify.ts';
import type { Verification } from '../../core/report.ts';
import type { Image } from '../../core/texture.ts';
import type { Plan } from '../planning/plan.ts';
import type { OracleQueue } from '../run/verification/oracle-queue.ts';
import { digestOfBytes } from '../runtime/digest.ts';
import type { Input, RunOptions } from '../types.ts';

export interface Request extends RunOptions {
  job: Job;
  criteria: Criteria;
  inputs: readonly Input[];
  queue: OracleQueue;
}

export function digestOf(images: Pick<Image, 'data'>[][]): Promise<string> {
  const texels = images.flat().map(({ data }) => data);
  return digestOfBytes('texels', texels);
}

export function aboutJob(
  job: Job,
  plan: Plan,
  found: Warning[],
): Pick<Verification, 'op' | 'recipe' | 'options' | 'warnings'> {
  const warnings = [...plan.warnings, ...found];
  failIfStrict(job, warnings);
  return { op: job.op, recipe: plan.recipe, options: plan.options, warnings };
}
