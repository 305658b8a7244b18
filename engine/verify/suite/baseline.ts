// What changed between two runs of the suite.

import * as z from 'zod';
import { TexkilnError } from '../../../core/errors.ts';
import { REPORT_VERSION, type SuiteReport } from './run.ts';

const BASELINE = z.object({
  reportVersion: z.literal(REPORT_VERSION),
  backend: z.string(),
  adapter: z.object({ description: z.string() }).optional(),
  cases: z.array(z.object({ name: z.string(), status: z.string(), digest: z.string().optional() })),
});

export type Baseline = z.infer<typeof BASELINE>;

export interface Comparison extends Pick<Baseline, 'backend' | 'adapter'> {
  /** Cases that both runs ran. */
  compared: number;
  statusChanged: { name: string; before: string; after: string }[];
  /** Cases with the same status and other bytes. */
  bytesChanged: string[];
  onlyInBaseline: number;
  notInBaseline: number;
}

/** A shell that redirects `--json` may have written a byte order mark, or UTF-16. */
export function parseBaseline(name: string, bytes: Uint8Array): Baseline {
  try {
    return BASELINE.parse(
      JSON.parse(new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes)),
    );
  } catch (cause) {
    throw new TexkilnError(
      'broken-file',
      `${name} is not a suite report with reportVersion ${REPORT_VERSION}; give a file that --report wrote`,
      { cause },
    );
  }
}

export function compareWith(baseline: Baseline, report: Pick<SuiteReport, 'cases'>): Comparison {
  const ran = ({ status }: { status: string }): boolean => status !== 'skipped';
  const earlier = new Map(baseline.cases.filter(ran).map((entry) => [entry.name, entry]));
  const now = report.cases.filter(ran);
  const pairs = now.filter(({ name }) => earlier.has(name)).map((after) => [earlier.get(after.name)!, after]);
  return {
    backend: baseline.backend,
    adapter: baseline.adapter,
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
