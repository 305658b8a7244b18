// What changed between two runs of the suite.

import * as z from 'zod';
import { TexkilnError } from '../../../core/errors.ts';
import { outcomeOf, REPORT_VERSION, type SuiteReport } from './run.ts';

const STATUSES = ['pass', 'fail', 'error', 'skipped'] as const;

const CASE = z.object({
  name: z.string(),
  status: z.enum(STATUSES),
  digest: z.string().optional(),
  message: z.string().optional(),
  worst: z.string().optional(),
  difference: z.object({ level: z.int(), layer: z.int(), png: z.base64() }).optional(),
  seconds: z.number(),
});

/** Its other fields are kept as they are. */
const REPORT = z.looseObject({
  reportVersion: z.literal(REPORT_VERSION),
  texkiln: z.string(),
  backend: z.enum(['gpu', 'cpu']),
  adapter: z.looseObject({ description: z.string() }).optional(),
  seconds: z.number(),
  cases: z.array(CASE),
});

export interface Comparison extends Pick<SuiteReport, 'backend'> {
  adapter?: { description: string };
  /** Cases that both runs ran. */
  compared: number;
  statusChanged: { name: string; before: string; after: string }[];
  /** Cases with the same status and other bytes. */
  bytesChanged: string[];
  onlyInBaseline: number;
  notInBaseline: number;
}

/** A shell that redirects `--json` may have written a byte order mark, or UTF-16. */
export function parseReport(name: string, bytes: Uint8Array): SuiteReport {
  try {
    const report = REPORT.parse(
      JSON.parse(new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes)),
    );
    return { ...(report as Omit<SuiteReport, 'status' | 'counts'>), ...outcomeOf(report.cases) };
  } catch (cause) {
    throw new TexkilnError(
      'broken-file',
      `${name} is not a suite report with reportVersion ${REPORT_VERSION}; give a file that --report wrote`,
      { cause },
    );
  }
}

export function compareWith(baseline: SuiteReport, report: Pick<SuiteReport, 'cases'>): Comparison {
  const ran = ({ status }: { status: string }): boolean => status !== 'skipped';
  const earlier = new Map(baseline.cases.filter(ran).map((entry) => [entry.name, entry]));
  const now = report.cases.filter(ran);
  const pairs = now.filter(({ name }) => earlier.has(name)).map((after) => [earlier.get(after.name)!, after]);
  return {
    backend: baseline.backend,
    adapter: baseline.adapter && { description: baseline.adapter.description },
    compared: pairs.length,
    statusChanged: pairs
      .filter(([before, after]) => before.status !== after.status)
      .map(([before, after]) => ({ name: after.name, before: before.status, after: after.status })),
    bytesChanged: pairs
      .filter(([before, after]) => before.status === after.status && before.digest !== after.digest)
      .map(([{ name }]) => name),
    onlyInBaseline: earlier.size - pairs.length,
    notInBaseline: now.length - pairs.length,
  };
}
