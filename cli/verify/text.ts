// A verification as a person reads it.

import { blockFormatOf } from '../../core/formats.ts';
import type { Verification } from '../../core/report.ts';
import { describeFailures, describeStatus, verdictTable } from '../../core/verdict-text.ts';
import { columns } from '../terminal.ts';

const SHOWN_FAILURES = 3;

export const NOT_INDEPENDENT =
  'not-independent: the reference backend is the oracle, so it cannot be checked by it; use gpu or cpu';

export function describeVerification(report: Verification, reword: (message: string) => string): string[] {
  const { status, levels, blocks, figures, file, sampled, op, backend, options, alternatives } = report;
  if (status === 'not-independent') return [NOT_INDEPENDENT];
  const subject = [op, options.format, backend === 'candidate' ? backend : `backend ${backend}`];
  const notes = [
    report.psnrByLevel &&
      `PSNR by level, in dB: ${report.psnrByLevel.map((psnr) => psnr ?? 'exact').join(', ')}`,
    figures && `${figures.figures - figures.mismatches} of ${figures.figures} figures are right`,
    file?.failures.length === 0 && 'the file, read back, holds what was judged',
    !blocks &&
      backend !== 'candidate' &&
      blockFormatOf(options) &&
      'the texels were judged before compression; the blocks were not, apart from their figures',
    sampled && 'texels outside the sample had only a quick check; --verify=full judges them all',
  ];
  return [
    ...(levels.length > 0 ? columns(verdictTable(report), 'padStart') : []),
    ...describeFailures(report, SHOWN_FAILURES),
    ...notes.filter((note) => typeof note === 'string'),
    `${describeStatus(report)}: ${subject.filter((fact) => typeof fact === 'string').join(', ')}`,
    ...alternatives.map(({ message }) => reword(message)),
  ];
}
