// `texkiln verify` on files: one job, or one for each input.

import type { Failure } from '../../assets/failure.ts';
import { refuse } from '../../core/errors.ts';
import { traitsOf } from '../../core/job.ts';
import { joiningOf } from '../../core/job-traits.ts';
import type { Operation } from '../../core/operations/operation.ts';
import { parseVerifySpec } from '../../core/operations/verify.ts';
import type { Verification } from '../../core/report.ts';
import { describeMismatches } from '../../core/verdict-text.ts';
import type { CaseResult } from '../../engine/internal.ts';
import { reportFailure } from '../failures.ts';
import { inFlagTerms } from '../flags.ts';
import { checkStandardInput, inputName, readJobFiles } from '../input-files.ts';
import { splitParts } from '../job-flags.ts';
import { about, print, printJson, printWarning } from '../messages.ts';
import { checkOutputs, writeOutput, writeReport } from '../output-files.ts';
import { withRunner } from './runner.ts';
import { describeVerification, NOT_INDEPENDENT } from './text.ts';

export type FileArguments = Partial<Record<'difference' | 'junit' | 'server', string>> & {
  json?: boolean;
} & Record<string, unknown>;

/** What `--json` prints for a job. */
type Outcome =
  | (Omit<Verification, 'difference'> & { difference?: { level: number; layer: number; file: string } })
  | { error: Failure };

function caseOf(name: string, outcome: Outcome, seconds: number): CaseResult {
  if ('error' in outcome) return { name, status: 'error', message: outcome.error.detail, seconds };
  if (outcome.status === 'pass') return { name, status: 'pass', seconds };
  const message = outcome.status === 'fail' ? `wrong ${describeMismatches(outcome)}` : NOT_INDEPENDENT;
  return { name, status: 'fail', message, seconds };
}

/** `operation` has the options and parts of both `verify` and the operation that it checks. */
export async function verifyFiles(
  operation: Operation,
  paths: string[],
  { json, junit, server, difference, ...given }: FileArguments,
): Promise<void> {
  const [files, options] = splitParts(operation, given);
  const { job, criteria } = parseVerifySpec({ ...options, difference: difference !== undefined });
  const { takesNoInput } = traitsOf(job);
  if (takesNoInput && paths.length > 0)
    refuse(`${job.op} takes no input; leave out ${paths[0]}, or put --candidate before it to judge it`);
  if (paths.length === 0 && !('candidate' in files) && !takesNoInput)
    refuse('there is nothing to verify; give an image, --candidate or --suite');
  const several = paths.length > 1 && !joiningOf(job);
  if (several && ('candidate' in files || difference !== undefined))
    refuse(
      `there are ${paths.length} inputs, and --${'candidate' in files ? 'candidate' : 'difference'} is for one result; give one input, or join them with --array or --cube`,
    );
  if (criteria.differenceLevel !== undefined && difference === undefined)
    refuse('--difference-level needs --difference, the file to write');
  const read = [...paths, ...Object.values(files)];
  checkStandardInput(read);
  checkOutputs([difference, junit], read);

  const outcomes: (Outcome & { inputs?: string[] })[] = [];
  const cases: CaseResult[] = [];
  await withRunner(server, async (runner, limits) => {
    const verifyOne = async (own: string[], name: string): Promise<Outcome> => {
      const inTerms = (message: string): string => inFlagTerms(message, operation);
      const reword = (message: string): string =>
        several ? about(name, inTerms(message)) : inTerms(message);
      try {
        const { inputs, parts } = await readJobFiles(own, files, limits);
        const { difference: picture, ...report } = await runner.verify({ ...job, ...criteria }, inputs, {
          parts,
        });
        if (report.status !== 'pass') process.exitCode ||= 1;
        for (const warning of report.warnings) printWarning(warning, reword);
        if (!json) print(...(several ? [`${name}:`] : []), ...describeVerification(report, inTerms));
        if (!picture) return report;
        await writeOutput(difference!, [picture.png]);
        if (!json) print(`${difference}: the differences of level ${picture.level}, layer ${picture.layer}`);
        return { ...report, difference: { level: picture.level, layer: picture.layer, file: difference! } };
      } catch (error) {
        return { error: reportFailure(error, reword) };
      }
    };
    for (const own of several ? paths.map((path) => [path]) : [paths]) {
      const name = (files.candidate ? [files.candidate] : own).map(inputName).join(', ') || job.op;
      const start = performance.now();
      const outcome = await verifyOne(own, name);
      outcomes.push(several ? { inputs: own, ...outcome } : outcome);
      cases.push(caseOf(name, outcome, Math.round(performance.now() - start) / 1000));
    }
  });

  const passed = cases.filter(({ status }) => status === 'pass').length;
  const status = passed === cases.length ? 'pass' : 'fail';
  if (junit) {
    const { junitOfCases } = await import('../../engine/internal.ts');
    await writeReport(junit, junitOfCases(`texkiln verify ${job.op}`, cases));
  }
  if (json) printJson(several ? { status, files: outcomes } : outcomes[0]);
  else if (several) print(`${status}: ${passed} of ${cases.length} passed`);
}
