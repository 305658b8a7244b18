// A job's way through the engine: plan from headers, decode, compute, verify, write.

import { failIfStrict, type Warning } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { Limits } from '../../core/limits.ts';
import type { Report, VerifyReport } from '../../core/report.ts';
import { withoutRevisions } from '../../core/revisions.ts';
import type { Image } from '../../core/texture.ts';
import type { Backend } from '../backends/backend.ts';
import type { Backends } from '../backends/backends.ts';
import type { Threads } from '../backends/tasks.ts';
import { backendWork } from '../planning/plan.ts';
import type { Input, Result, RunOptions } from '../types.ts';
import {
  compute,
  copyBlocks,
  decodeSources,
  type Computation,
  type Decoded,
  type Watcher,
} from './compute.ts';
import { findingsOf } from './findings.ts';
import { prepare, type Prepared } from './prepare.ts';
import { createResult, free } from './result.ts';
import { decoderWith, sharedTexels } from './shared-decoding.ts';
import { Stopwatch } from './stopwatch.ts';
import { withOracle } from './verification/oracle-queue.ts';
import { mismatchError } from './verification/report.ts';
import { ResultJudge } from './verification/result-judge.ts';
import { termsOf } from './verification/steps.ts';
import { write } from './write.ts';

const REFERENCE_WARNING: Warning = {
  code: 'reference-backend',
  message: 'the oracle made this result: it is slow, and at near-ties it may be one code from gpu and cpu',
};

export interface Resources {
  limits: Limits;
  threads: Threads;
  backends: Pick<Backends, 'choose'>;
}

/** A job that has its plan and its backend. */
interface Planned extends Omit<Resources, 'backends'>, Pick<RunOptions, 'signal' | 'decodings'> {
  job: Job;
  prepared: Prepared;
  backend: Backend;
  stopwatch: Stopwatch;
}

/** A plan that copies blocks decodes them too, if its figures or the oracle need texels. */
async function computeJob(
  { job, prepared, backend, threads, signal, decodings, stopwatch }: Planned,
  watch?: Watcher,
): Promise<[computed: Computation, stored: Image[][], decoded?: Decoded]> {
  const { plan } = prepared;
  const copied = plan.copy && (await stopwatch.time('decode', () => copyBlocks(prepared, threads, signal)));
  if (copied && !plan.copy?.needsTexels && !job.verify) return [copied, copied.stored];

  const decoded = await stopwatch.time('decode', () =>
    decodeSources(prepared, threads, signal, decoderWith(decodings)),
  );
  const computed = await stopwatch.time('compute', () =>
    compute(plan, decoded, backend, { threads, signal, watch }),
  );
  return [computed, (copied ?? computed).stored, decoded];
}

/** Fails the job on a mismatch. The oracle's own result has no `verdict` to ask for. */
async function check(
  { job, backend, stopwatch }: Planned,
  verdict: () => Promise<VerifyReport> | undefined,
): Promise<VerifyReport | undefined> {
  if (!job.verify) return undefined;
  const report = await stopwatch.time<VerifyReport>(
    'verify',
    async () => verdict() ?? { status: 'not-independent', levels: [] },
  );
  if (report.status === 'fail') throw mismatchError(report, backend.name);
  return report;
}

async function runPlanned(planned: Planned, judge?: ResultJudge): Promise<Result> {
  const { job, prepared, backend, limits, threads, signal, decodings, stopwatch } = planned;
  const { plan } = prepared;
  const [computed, stored, decoded = []] = await computeJob(planned, judge?.watch);
  await check(planned, () => judge?.judgeTexels(computed));

  const findings = await findingsOf(plan, computed, signal);
  const warnings = [...plan.warnings, ...findings.warnings];
  failIfStrict(job, warnings);
  if (backend.name === 'reference') warnings.push(REFERENCE_WARNING);

  const recipe = withoutRevisions(plan.recipe, plan.idleRevisions?.(computed));
  const file = await stopwatch.time('encode', () =>
    write({ ...plan, recipe }, stored, findings, threads, signal),
  );
  const verify = await check(planned, () => judge?.judgeFile(computed, findings, file, limits));
  const report: Report = {
    op: job.op,
    recipe,
    options: plan.options,
    format: plan.header && stored[0][0].format,
    backend: backend.name,
    warnings,
    timings: stopwatch.timings,
    levels: file.levels,
    figures: findings.figures,
  };
  const borrowed = [...prepared.allBytes, ...sharedTexels(decodings)];
  const spent = decodings ? [] : decoded.flat(2).map(({ data }) => data);
  free(spent, [...borrowed, ...file.pieces]);
  return createResult(file, verify ? { ...report, verify } : report, prepared.key, borrowed);
}

export async function runJob(
  { limits, threads, backends }: Resources,
  job: Job,
  inputs: readonly Input[],
  { signal, parts, pendingSeconds, decodings }: RunOptions = {},
): Promise<Result> {
  const stopwatch = new Stopwatch(signal);
  const prepared = await stopwatch.time('plan', () => prepare(job, inputs, limits, parts));
  const { plan } = prepared;
  failIfStrict(job, plan.warnings);
  const backend = await stopwatch.time('plan', () =>
    backends.choose(job.backend ?? 'auto', backendWork(plan), pendingSeconds),
  );

  const planned = { job, prepared, backend, limits, threads, signal, decodings, stopwatch };
  if (!job.verify || backend.name === 'reference') return runPlanned(planned);
  return withOracle(threads, signal, (queue) =>
    runPlanned(planned, new ResultJudge(plan, termsOf(job), queue)),
  );
}
