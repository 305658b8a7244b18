// A job of which only the verdict is wanted: our own result, or a candidate in its place.

import { parseVerifySpec, type VerifySpec } from '../../core/operations/verify.ts';
import type { Verification } from '../../core/report.ts';
import { backendWork } from '../planning/plan.ts';
import { findingsOf } from '../run/findings.ts';
import { compute, copyBlocks, decodeSources } from '../run/compute.ts';
import { prepare } from '../run/prepare.ts';
import type { Resources } from '../run/run-job.ts';
import { withOracle } from '../run/verification/oracle-queue.ts';
import { ResultJudge } from '../run/verification/result-judge.ts';
import { write } from '../run/write.ts';
import type { Input, RunOptions } from '../types.ts';
import { verifyCandidate } from './candidates/verify-candidate.ts';
import { differenceOf, termsFor } from './criteria.ts';
import { aboutJob, digestOf, type Request } from './request.ts';

async function verifyOwn(
  { limits, threads, backends }: Resources,
  { job, criteria, inputs, parts, signal, queue }: Request,
): Promise<Verification> {
  const prepared = await prepare({ ...job, verify: true }, inputs, limits, parts);
  const { plan } = prepared;
  const terms = termsFor(job, plan, criteria);
  const backend = await backends.choose(job.backend ?? 'gpu', backendWork(plan));
  const decoded = await decodeSources(prepared, threads, signal);
  const made = { backend: backend.name, alternatives: [] };
  if (backend.name === 'reference')
    return { status: 'not-independent', levels: [], ...aboutJob(job, plan, []), ...made };

  const judge = new ResultJudge(plan, terms, queue);
  const computed = await compute(plan, decoded, backend, { threads, signal, watch: judge.watch });
  let report = await judge.judgeTexels(computed);
  // Conclusions from wrong texels could fail the job, and hide the report.
  const findings = report.status === 'pass' ? await findingsOf(plan, computed, signal) : undefined;
  if (findings) {
    const { stored } = plan.copy ? await copyBlocks(prepared, threads, signal) : computed;
    const file = await write(plan, stored, findings, threads, signal);
    report = await judge.judgeFile(computed, findings, file, limits);
  }
  return {
    ...report,
    ...(await differenceOf(judge.judgements, criteria)),
    ...aboutJob(job, plan, findings?.warnings ?? []),
    ...made,
    digest: await digestOf(plan.blocks ? [...computed.images, ...computed.stored] : computed.images),
  };
}

export function verifyJob(
  resources: Resources,
  spec: VerifySpec,
  inputs: readonly Input[],
  { signal, parts: { candidate, ...parts } = {} }: RunOptions = {},
): Promise<Verification> {
  signal?.throwIfAborted();
  const request = { ...parseVerifySpec(spec), inputs, parts, signal };
  return withOracle(resources.threads, signal, (queue) =>
    candidate === undefined
      ? verifyOwn(resources, { ...request, queue })
      : verifyCandidate(resources, { ...request, queue }, candidate),
  );
}
