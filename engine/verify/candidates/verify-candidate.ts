// A candidate in the place of a job's result.

import { refuse, TexkilnError } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import { parseVerifySpec, type Criteria } from '../../../core/operations/verify.ts';
import type { Verification, VerifyReport } from '../../../core/report.ts';
import { FORMATS } from '../../../core/formats.ts';
import type { Image } from '../../../core/texture.ts';
import { unused, type Plan } from '../../planning/plan.ts';
import { decodeSources, sourcesOf, type Decoded } from '../../run/compute.ts';
import type { Resources } from '../../run/run-job.ts';
import { filledCells } from '../../run/verification/file.ts';
import { verifyReport } from '../../run/verification/report.ts';
import { StepJudge } from '../../run/verification/steps.ts';
import { asRuns } from '../../run/verification/stored-images.ts';
import { inVolumeTerms } from '../../run/verification/volumes.ts';
import type { Input } from '../../types.ts';
import { differenceOf, termsFor, wantsPicture } from '../criteria.ts';
import { aboutJob, digestOf, type Request } from '../request.ts';
import { findAlternatives } from './alternatives.ts';
import { judgeGivenBlocks } from './blocks.ts';
import { judgeGivenFigures, parseFigures } from './figures.ts';
import { prepareFor } from './job.ts';
import { openCandidate } from './open.ts';

interface Trial {
  report: VerifyReport & Pick<Verification, 'difference' | 'psnrByLevel'>;
  plan: Plan;
  judged: Pick<Image, 'data'>[][];
}

function refuseTexelCriteria(criteria: Criteria, kind: string): void {
  if (wantsPicture(criteria))
    refuse(`a difference image is of texels, and the candidate is ${kind}; leave out difference`);
  if (criteria.match === 'conservative')
    refuse(`match=conservative is for texels, and the candidate is ${kind}; leave it out`);
}

export async function verifyCandidate(
  resources: Resources,
  request: Request,
  file: Input,
): Promise<Verification> {
  const { limits, threads } = resources;
  const { inputs, parts, signal, queue } = request;
  const candidate = await openCandidate(request.job, file, inputs, resources, signal);
  const ownSource = candidate.ownSource !== undefined;
  let decoded: Decoded | undefined;

  async function trial(job: Job, criteria: Criteria, stopEarly: boolean): Promise<Trial> {
    const prepared = await prepareFor(candidate, job, limits, parts);
    const { plan } = prepared;
    const { bounds, ...terms } = termsFor(job, plan, criteria);
    const judgeWith = async (levels?: Image[][]): Promise<StepJudge> => {
      const sources = (decoded ??= await decodeSources(prepared, threads, signal));
      const scope = { levels: levels ? plan.levels : [], foreign: true, ownSource, bounds };
      const judge = new StepJudge(scope, { ...terms, stopEarly }, queue);
      for (let run = 0; run < plan.runs; run++)
        judge.offer(
          run,
          await sourcesOf(plan.levels, sources, run),
          levels?.map((runs) => runs[run]),
        );
      return judge;
    };

    if (!plan.header) {
      refuseTexelCriteria(criteria, 'JSON');
      const report = await judgeGivenFigures(
        plan,
        parseFigures(candidate.bytes),
        await judgeWith(),
        criteria.tolerance,
        queue,
      );
      return { report, plan, judged: [[{ data: candidate.bytes }]] };
    }
    const held = await candidate.images(plan);
    const name = candidate.compressedAs ?? (FORMATS[held[0][0].format].codec && held[0][0].format);
    if (name) {
      refuseTexelCriteria(criteria, name);
      const report = await judgeGivenBlocks(
        plan,
        held,
        await judgeWith(),
        { ...job, ...criteria, name },
        queue,
      );
      return { report, plan, judged: held };
    }
    const levels = await asRuns(plan, held);
    const judgements = await (await judgeWith(levels)).judgements();
    const failures = await filledCells(plan, held[0][0]);
    const ofTexels = verifyReport(judgements, { fileFailures: failures.length > 0 ? failures : undefined });
    return {
      report: { ...inVolumeTerms(plan, ofTexels), ...(await differenceOf(judgements, criteria)) },
      plan,
      judged: levels,
    };
  }

  const { job, criteria } = request;
  async function passes(change: Record<string, string>): Promise<boolean> {
    try {
      const other = parseVerifySpec({
        ...job,
        tolerance: criteria.tolerance,
        match: criteria.match,
        ...change,
      });
      return (await trial(other.job, other.criteria, true)).report.status === 'pass';
    } catch (error) {
      // Not every convention suits every job.
      if (error instanceof TexkilnError && error.code !== 'internal') return false;
      throw error;
    }
  }

  const { report, plan, judged } = await trial(job, criteria, false);
  return {
    ...report,
    ...aboutJob(job, plan, unused(job, ['backend'], 'a candidate is judged by the oracle alone')),
    backend: 'candidate',
    alternatives: report.status === 'fail' ? await findAlternatives(job, plan.options, passes) : [],
    digest: await digestOf(judged),
  };
}
