// A job's way through the engine: plan from headers, decode, compute, verify, write.

import { strictWarnings, TexkilnError, type Warning } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { Limits } from '../../core/limits.ts';
import type { Report, VerifyReport } from '../../core/report.ts';
import { withoutRevisions } from '../../core/revisions.ts';
import type { Backends } from '../backends/backends.ts';
import type { Threads } from '../backends/tasks.ts';
import { backendWork } from '../planning/plan.ts';
import { compute, copyBlocks, decodeSources, type Computation, type Watcher } from './compute.ts';
import { findingsOf } from './findings.ts';
import { nextTurn } from '../runtime/next-turn.ts';
import { prepare } from './prepare.ts';
import { createResult } from './result.ts';
import { decoderWith, sharedTexels } from './shared-decoding.ts';
import type { Input, Result, RunOptions } from '../types.ts';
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

export function failIfStrict(job: Job, all: Warning[]): void {
  const warnings = strictWarnings(job, all);
  if (warnings.length === 0) return;
  const list = warnings.map(({ code, message }) => `${code}: ${message}`).join('. ');
  throw new TexkilnError(
    'strict-warning',
    `strict is set, and the job has warnings that allow does not list. ${list}`,
    {
      data: { warnings },
    },
  );
}

export async function runJob(
  { limits, threads, backends }: Resources,
  job: Job,
  inputs: readonly Input[],
  { signal, parts, pendingSeconds, decodings }: RunOptions = {},
): Promise<Result> {
  const timings: Record<string, number> = {};
  const stage = async <Value>(name: string, work: () => Promise<Value>): Promise<Value> => {
    await nextTurn();
    signal?.throwIfAborted();
    const start = performance.now();
    const value = await work();
    timings[name] = Math.round(((timings[name] ?? 0) + performance.now() - start) * 100) / 100;
    signal?.throwIfAborted();
    return value;
  };

  const [prepared, backend] = await stage('plan', async () => {
    const planned = await prepare(job, inputs, limits, parts);
    failIfStrict(job, planned.plan.warnings);
    return [
      planned,
      await backends.choose(job.backend ?? 'auto', backendWork(planned.plan), pendingSeconds),
    ] as const;
  });
  const { plan, summary } = prepared;
  const copied = plan.copy && (await stage('decode', () => copyBlocks(prepared, threads, signal)));
  async function computeTexels(watch?: Watcher): Promise<Computation> {
    const decoded = await stage('decode', () =>
      decodeSources(prepared, threads, signal, decoderWith(decodings)),
    );
    return stage('compute', () => compute(plan, decoded, backend, { threads, signal, watch }));
  }

  async function finish(judge?: ResultJudge): Promise<Result> {
    const check = async (
      work: (judge: ResultJudge) => Promise<VerifyReport>,
    ): Promise<VerifyReport | undefined> => {
      if (!job.verify) return undefined;
      const report = await stage('verify', async () =>
        judge ? work(judge) : { status: 'not-independent' as const, levels: [] },
      );
      if (report.status === 'fail') throw mismatchError(report, backend.name);
      return report;
    };
    const computed =
      copied && !plan.copy?.needsTexels && !job.verify ? copied : await computeTexels(judge?.watch);
    await check((oracle) => oracle.judgeTexels(computed));

    const findings = await findingsOf(plan, computed, signal);
    const warnings = [...plan.warnings, ...findings.warnings];
    failIfStrict(job, warnings);
    if (backend.name === 'reference') warnings.push(REFERENCE_WARNING);

    const recipe = withoutRevisions(plan.recipe, plan.idleRevisions?.(computed));
    const { stored } = copied ?? computed;
    const file = await stage('encode', () => write({ ...plan, recipe }, stored, findings, threads, signal));
    const verify = await check((oracle) => oracle.judgeFile(computed, findings, file, limits));
    const report: Report = {
      op: job.op,
      recipe,
      options: plan.options,
      format: plan.header && stored[0][0].format,
      backend: backend.name,
      warnings,
      timings,
      levels: file.levels,
      figures: findings.figures,
    };
    const borrowed = [...prepared.allBytes, ...sharedTexels(decodings)];
    return createResult(file, verify ? { ...report, verify } : report, summary, borrowed);
  }
  if (!job.verify || backend.name === 'reference') return finish();
  return withOracle(threads, signal, (queue) => finish(new ResultJudge(plan, termsOf(job), queue)));
}
