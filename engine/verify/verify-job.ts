// A job that is judged and not written: our own result, or a candidate in its place.

import { TexkilnError, type Warning } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { parseVerifySpec, type Criteria, type VerifySpec } from '../../core/operations/verify.ts';
import type { Verification, VerifyReport } from '../../core/report.ts';
import type { Image } from '../../core/texture.ts';
import { unused, type Plan } from '../planning/plan.ts';
import { compute, decodeSources, sourcesOf, type Decoded } from '../run/compute.ts';
import { prepare } from '../run/prepare.ts';
import { failIfStrict, type Resources } from '../run/run-job.ts';
import { withOracle, type OracleQueue } from '../run/verification/oracle-queue.ts';
import { verifyReport } from '../run/verification/report.ts';
import { ResultJudge } from '../run/verification/result-judge.ts';
import { StepJudge } from '../run/verification/steps.ts';
import { asRuns } from '../run/verification/stored-images.ts';
import { inVolumeTerms } from '../run/verification/volumes.ts';
import { write } from '../run/write.ts';
import { digestOfBytes } from '../runtime/digest.ts';
import type { Input, RunOptions } from '../types.ts';
import { findAlternatives } from './alternatives.ts';
import { openCandidate, prepareFor } from './candidate.ts';
import { differenceOf, termsFor } from './criteria.ts';

type Ruling = VerifyReport & Pick<Verification, 'difference'>;

interface Request extends RunOptions {
  job: Job;
  criteria: Criteria;
  inputs: readonly Input[];
  queue: OracleQueue;
}

function digestOf(images: Image[][]): Promise<string> {
  const texels = images.flat().map(({ data }) => data);
  return digestOfBytes('texels', texels);
}

function aboutJob(
  job: Job,
  plan: Plan,
  found: Warning[],
): Pick<Verification, 'op' | 'recipe' | 'options' | 'warnings'> {
  const warnings = [...plan.warnings, ...found];
  failIfStrict(job, warnings);
  return { op: job.op, recipe: plan.recipe, options: plan.options, warnings };
}

async function verifyOwn(
  { limits, threads, backends }: Resources,
  { job, criteria, inputs, parts, signal, queue }: Request,
): Promise<Verification> {
  const prepared = await prepare({ ...job, verify: true }, inputs, limits, parts);
  const { plan } = prepared;
  const terms = termsFor(job, plan, criteria);
  const backend = await backends.choose(job.backend ?? 'gpu', plan);
  const decoded = await decodeSources(prepared, threads, signal);
  const made = { backend: backend.name, alternatives: [] };
  if (backend.name === 'reference')
    return { status: 'not-independent', levels: [], ...aboutJob(job, plan, []), ...made };

  const judge = new ResultJudge(plan, terms, queue);
  const computed = await compute(plan, decoded, backend, { signal, watch: judge.watch });
  let report = await judge.judgeTexels(computed);
  // Conclusions from wrong texels could fail the job, and hide the report.
  const findings = report.status === 'pass' ? plan.conclude(computed) : undefined;
  if (findings) {
    const file = await write(plan, computed.stored, findings, threads, signal);
    report = await judge.judgeFile(computed, findings, file, limits);
  }
  return {
    ...report,
    ...(await differenceOf(judge.judgements, criteria)),
    ...aboutJob(job, plan, findings?.warnings ?? []),
    ...made,
    digest: await digestOf(report.blocks ? [...computed.images, ...computed.stored] : computed.images),
  };
}

async function verifyCandidate(resources: Resources, request: Request, file: Input): Promise<Verification> {
  const { limits, threads } = resources;
  const { job, criteria, inputs, parts, signal, queue } = request;
  const candidate = await openCandidate(job, file, inputs, resources, signal);
  const ownSource = candidate.ownSource !== undefined;
  let decoded: Decoded | undefined;

  const trial = async (
    job: Job,
    criteria: Criteria,
    stopEarly: boolean,
  ): Promise<[Ruling, Plan, Image[][]]> => {
    const prepared = await prepareFor(candidate, job, limits, parts);
    const { plan } = prepared;
    const { bounds, ...terms } = termsFor(job, plan, criteria);
    const sources = (decoded ??= await decodeSources(prepared, threads, signal));
    const levels = await asRuns(plan, await candidate.images(plan));
    const judge = new StepJudge(
      { levels: plan.levels, foreign: true, ownSource, bounds },
      { ...terms, stopEarly },
      queue,
    );
    for (let run = 0; run < plan.runs; run++)
      judge.offer(
        run,
        await sourcesOf(plan.levels, sources, run),
        levels.map((runs) => runs[run]),
      );
    const judgements = await judge.judgements();
    return [
      { ...inVolumeTerms(plan, verifyReport(judgements)), ...(await differenceOf(judgements, criteria)) },
      plan,
      levels,
    ];
  };
  const passes = async (change: Record<string, string>): Promise<boolean> => {
    try {
      const other = parseVerifySpec({
        ...job,
        tolerance: criteria.tolerance,
        match: criteria.match,
        ...change,
      });
      const [{ status }] = await trial(other.job, other.criteria, true);
      return status === 'pass';
    } catch (error) {
      // Not every convention suits every job.
      if (error instanceof TexkilnError && error.code !== 'internal') return false;
      throw error;
    }
  };

  const [ruling, plan, levels] = await trial(job, criteria, false);
  return {
    ...ruling,
    ...aboutJob(job, plan, unused(job, ['backend'], 'a candidate is judged by the oracle alone')),
    backend: 'candidate',
    alternatives: ruling.status === 'fail' ? await findAlternatives(job, plan.options, passes) : [],
    digest: await digestOf(levels),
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
