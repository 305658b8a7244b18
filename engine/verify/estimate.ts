import type { Limits } from '../../core/limits.ts';
import { parseVerifySpec, type VerifySpec } from '../../core/operations/verify.ts';
import { textureBytes } from '../../core/texture.ts';
import { prepare } from '../run/prepare.ts';
import { summaryOf } from '../run/summary.ts';
import type { Estimate } from '../run/within-budget.ts';
import { ThreadPool } from '../runtime/thread-pool.ts';
import type { Input, RunOptions } from '../types.ts';
import { prepareFor } from './candidates/job.ts';
import { openCandidate } from './candidates/open.ts';

/** Estimates a verify job from the headers of its files. */
export async function estimateVerify(
  spec: VerifySpec,
  inputs: readonly Input[],
  { candidate: file, ...parts }: NonNullable<RunOptions['parts']>,
  limits: Limits,
): Promise<Estimate> {
  const { job } = parseVerifySpec(spec);
  if (file === undefined)
    return summaryOf(
      await prepare({ ...job, backend: job.backend ?? 'gpu', verify: true }, inputs, limits, parts),
    );
  // Nothing is decoded here, so no thread starts.
  const candidate = await openCandidate(job, file, inputs, { limits, threads: new ThreadPool(1) });
  const summary = summaryOf(await prepareFor(candidate, job, limits, parts));
  const candidateBytes = candidate.info ? textureBytes(candidate.info) : candidate.bytes.length;
  // No backend runs, and the oracle may judge only a sample.
  const seconds = {
    threads: 0,
    anywhere: 0,
    adapter: 0,
    adapterBlocks: 0,
    uncertain: summary.cpuSeconds + summary.seconds.uncertain,
  };
  // The oracle keeps three readings of a step that it works out, where our own result has it twice.
  return { ...summary, seconds, memoryBytes: Math.ceil(1.5 * summary.memoryBytes) + candidateBytes };
}
