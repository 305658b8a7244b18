import { TexkilnError, type Warning } from '../../../core/errors.ts';
import type { FormatName } from '../../../core/formats.ts';
import type { Plan } from '../plan.ts';

/** Planners name the texels that they make. This makes their messages name the block format that was asked for instead. */
export function inTermsOf<Job>(
  asked: string,
  texels: FormatName[],
  planWith: (job: Job) => Plan,
): (job: Job) => Plan {
  // The cause comes before the remedy, and in the cause the result's format comes after the input's.
  const lastInCause = new RegExp(`^([^;]*)\\b(?:${texels.join('|')})(?![\\w-])`);
  const reword = (message: string): string => message.replace(lastInCause, `$1${asked}`);
  const reworded = (warnings: Warning[]): Warning[] =>
    warnings.map(({ code, message }) => ({ code, message: reword(message) }));
  return (job) => {
    try {
      const plan = planWith(job);
      const conclude: Plan['conclude'] = (computed) => {
        const findings = plan.conclude(computed);
        return { ...findings, warnings: reworded(findings.warnings) };
      };
      return { ...plan, warnings: reworded(plan.warnings), conclude };
    } catch (cause) {
      throw cause instanceof TexkilnError
        ? new TexkilnError(cause.code, reword(cause.message), { cause })
        : cause;
    }
  };
}
