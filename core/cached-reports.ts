// The rules that a build's cache and the service's share: when a stored report may answer for a job.

import type { Warning } from './errors.ts';
import type { Job } from './job.ts';
import type { Report } from './report.ts';
import { roleInName } from './role-in-name.ts';

/** What a cache's key needs beyond the recipe: it changes no texel, but decides warnings that only a run can give. */
export function warningInputs(job: Job, firstName: string | undefined): unknown[] {
  const { role, format, backend = 'auto' } = job as Record<string, unknown>;
  return [roleInName(firstName), role, format, backend];
}

/** The plan's warnings are not stored, since another job with the same result may have others. */
export function withoutWarnings(report: Report, planned: Warning[]): Report {
  const messages = new Set(planned.map(({ message }) => message));
  return { ...report, warnings: report.warnings.filter(({ message }) => !messages.has(message)) };
}

export function hasPassed({ verify }: Report, asked: true | 'full'): boolean {
  // A stored report that has neither `file` nor `figures` is of a release that did not say when it sampled.
  const whole = !verify?.sampled && (verify?.file ?? verify?.figures) !== undefined;
  return verify?.status === 'pass' && (asked !== 'full' || whole);
}
