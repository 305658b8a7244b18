import { TexkilnError } from '../../../core/errors.ts';
import {
  LISTED_MISMATCHES,
  type BlockVerdict,
  type FigureVerdict,
  type VerifyReport,
} from '../../../core/report.ts';
import { describeMismatches } from '../../../core/verdict-text.ts';
import type { Judgement } from '../../../oracle/verdict.ts';

interface Others {
  blocks?: BlockVerdict[];
  figures?: FigureVerdict;
  /** Empty for a file that was read back and is right. */
  fileFailures?: string[];
}

export function verifyReport(
  judgements: Judgement[],
  { blocks, figures, fileFailures }: Others = {},
): VerifyReport {
  const levels = judgements.map(({ verdict }) => verdict);
  const faults = [
    ...levels.map(({ mismatches }) => mismatches),
    ...(blocks ?? []).map(({ failures }) => failures),
    figures?.mismatches,
    fileFailures?.length,
  ];
  const samples = levels.flatMap(({ sampled = [] }) => sampled);
  const total = (field: 'texels' | 'of'): number => samples.reduce((sum, sample) => sum + sample[field], 0);
  return {
    status: faults.some(Boolean) ? 'fail' : 'pass',
    levels,
    ...(blocks && { blocks }),
    ...(figures && figures.figures > 0 && { figures }),
    ...(fileFailures && { file: { failures: fileFailures.slice(0, LISTED_MISMATCHES) } }),
    ...(samples.length > 0 && { sampled: { texels: total('texels'), of: total('of') } }),
  };
}

export function mismatchError(report: VerifyReport, backend: string): TexkilnError {
  return new TexkilnError(
    'oracle-mismatch',
    `the ${backend} backend and the oracle differ ${describeMismatches(report)}; ` +
      'use another backend, and report this with the output of "texkiln doctor"',
    { data: { report } },
  );
}
