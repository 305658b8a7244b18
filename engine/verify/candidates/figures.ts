// A candidate for a job that gives JSON.

import { refuse, TexkilnError } from '../../../core/errors.ts';
import type { VerifyReport } from '../../../core/report.ts';
import { emptyFigureVerdict, judgeFigures } from '../../../oracle/figures/expected.ts';
import type { Plan } from '../../planning/plan.ts';
import { expectedFigures, type Evidence } from '../../run/verification/figures.ts';
import type { OracleQueue } from '../../run/verification/oracle-queue.ts';
import { verifyReport } from '../../run/verification/report.ts';

/** Many times the figures of the most layers that a job can have. */
const MOST_BYTES = 64 << 20;

/** A shell that redirects a command's output may have written a byte order mark, or UTF-16. */
export function parseFigures(bytes: Uint8Array): object {
  if (bytes.length > MOST_BYTES)
    throw new TexkilnError(
      'over-limit',
      `the candidate has ${bytes.length} bytes, over the ${MOST_BYTES} that figures may have; judge fewer layers at once`,
    );
  let cause: unknown;
  try {
    const figures: unknown = JSON.parse(
      new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes),
    );
    if (typeof figures === 'object' && figures !== null && !Array.isArray(figures)) return figures;
  } catch (error) {
    cause = error;
  }
  throw new TexkilnError(
    'broken-file',
    "the job gives JSON, and the candidate is not a JSON object; give figures in the form of the job's own result",
    { cause },
  );
}

/** The candidate may leave figures out. One that the job does not give would go unjudged, so it is refused. */
export async function judgeGivenFigures(
  plan: Plan,
  given: object,
  evidence: Evidence,
  tolerance: number | undefined,
  queue: OracleQueue,
): Promise<VerifyReport> {
  const figures = emptyFigureVerdict();
  const unknown = judgeFigures(figures, await expectedFigures(plan, evidence, queue), given, {
    tolerance,
    foreign: true,
  });
  if (unknown.length > 0)
    refuse(
      `the candidate has ${unknown.slice(0, 3).join(', ')}, which the job does not give; take that out, or give the options that the candidate was made with`,
    );
  if (figures.figures === 0)
    refuse("the candidate has no figures; give some in the form of the job's own result");
  return verifyReport([], { figures });
}
