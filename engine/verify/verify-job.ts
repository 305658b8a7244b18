// A job that is judged and not written: our own result, or a candidate in its place.

import { TexkilnError, type Warning } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { parseVerifySpec, type Criteria, type VerifySpec } from '../../core/operations/verify.ts';
import type { Verification } from '../../core/report.ts';
import type { Image } from '../../core/texture.ts';
import { unused, type Plan } from '../planning/plan.ts';
import { judgeBlocks } from '../run/block-verification.ts';
import { compute, decodeSources, sourcesOf, type Decoded } from '../run/compute.ts';
import { prepare } from '../run/prepare.ts';
import { failIfStrict, type Resources } from '../run/run-job.ts';
import { withBlocks } from '../run/verification.ts';
import { mapConcurrently } from '../runtime/concurrency.ts';
import { digestOfBytes } from '../runtime/digest.ts';
import type { Input, RunOptions } from '../types.ts';
import { findAlternatives } from './alternatives.ts';
import { openCandidate, prepareFor } from './candidate.ts';
import { checkCriteria, rule, type Ruling } from './judging.ts';
import { asRuns } from './shape.ts';

interface Request extends RunOptions {
  job: Job;
  criteria: Criteria;
  inputs: readonly Input[];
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
  { job, criteria, inputs, parts, signal }: Request,
): Promise<Verification> {
  const prepared = await prepare({ ...job, verify: true }, inputs, limits, parts);
  const { plan } = prepared;
  checkCriteria(plan, criteria);
  const backend = await backends.choose(job.backend ?? 'gpu', plan);
  const decoded = await decodeSources(prepared, threads, signal);
  const made = { backend: backend.name, alternatives: [] };
  if (backend.name === 'reference')
    return { status: 'not-independent', levels: [], ...aboutJob(job, plan, []), ...made };

  const computed = await compute(plan, decoded, backend, { signal, forOracle: true });
  const exhibits = computed.outcomes.map(({ images }) => ({ images }));
  const blocks = await judgeBlocks(plan.blocks, computed.encodings, threads, signal);
  const ruling = withBlocks(await rule(plan, exhibits, criteria, threads, signal), blocks);
  // Conclusions from wrong texels could fail the job, and hide the report.
  const found = ruling.status === 'pass' ? plan.conclude(computed).warnings : [];
  const digest = await digestOf(blocks ? [...computed.images, ...computed.stored] : computed.images);
  return { ...ruling, ...aboutJob(job, plan, found), ...made, digest };
}

async function verifyCandidate(resources: Resources, request: Request, file: Input): Promise<Verification> {
  const { limits, threads } = resources;
  const { job, criteria, inputs, parts, signal } = request;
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
    checkCriteria(plan, criteria);
    const sources = (decoded ??= await decodeSources(prepared, threads, signal));
    const levels = await asRuns(plan, await candidate.images(plan));
    const exhibits = await mapConcurrently(levels[0], 1, async (_, run) => ({
      images: await sourcesOf(plan.levels, sources, run),
      candidate: levels.map((runs) => runs[run]),
      ownSource,
      stopEarly,
    }));
    return [await rule(plan, exhibits, criteria, threads, signal), plan, levels];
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
  return candidate === undefined
    ? verifyOwn(resources, request)
    : verifyCandidate(resources, request, candidate);
}
