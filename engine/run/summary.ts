import { textureBytes } from '../../core/texture.ts';
import { hostSeconds, kernelSeconds, secondsOf } from '../kernels/cost.ts';
import { isExact } from '../planning/exactness.ts';
import { backendWork, writtenFormat } from '../planning/plan.ts';
import type { JobPlan } from '../types.ts';
import { etc1sWork } from './etc1s.ts';
import { workingBytesOf } from './memory.ts';
import type { Prepared } from './prepare.ts';
import { secondsByPlace } from './time.ts';

/** What a job will make, and what that will cost. */
export function summaryOf({ job, plan, memoryBytes, key }: Prepared): JobPlan {
  const { recipe, options, warnings } = plan;
  const ofKernels = secondsOf(backendWork(plan), kernelSeconds);
  const planned = {
    cpuSeconds: ofKernels + secondsOf(backendWork(plan), hostSeconds) + etc1sWork(plan).seconds,
    kernelSeconds: ofKernels,
  };
  return {
    recipe,
    options,
    warnings,
    memoryBytes,
    workingBytes: workingBytesOf(job, plan),
    ...planned,
    seconds: secondsByPlace(job, plan, planned),
    exact: job.backend !== 'reference' && isExact(plan),
    gpuBytes: plan.header ? textureBytes({ ...plan.header, format: writtenFormat(plan)! }) : 0,
    key,
  };
}
