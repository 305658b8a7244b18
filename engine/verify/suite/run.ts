import { refuse, TexkilnError } from '../../../core/errors.ts';
import { describeMismatches } from '../../../core/verdict-text.ts';
import { VERSION } from '../../../core/version.ts';
import { mapConcurrently } from '../../runtime/concurrency.ts';
import type { AdapterReport, Engine } from '../../types.ts';
import type { Case } from './case.ts';
import { suiteCases, type Selection } from './cases.ts';

/** Raised when a report's layout changes so that an older reader would misread it. */
export const REPORT_VERSION = 1;

/** Cases above this take hundreds of megabytes each, so fewer of them run at once. */
const LARGE_TEXELS = 2 ** 19;

export interface CaseResult {
  name: string;
  /** `error`: the job did not run to its end. `skipped`: an earlier failure stopped the run. */
  status: 'pass' | 'fail' | 'error' | 'skipped';
  digest?: string;
  message?: string;
  seconds: number;
}

export interface SuiteReport extends Selection {
  reportVersion: number;
  texkiln: string;
  status: 'pass' | 'fail';
  backend: 'gpu' | 'cpu';
  adapter?: AdapterReport;
  seconds: number;
  counts: Record<CaseResult['status'], number>;
  cases: CaseResult[];
}

export interface SuiteOptions extends Selection {
  backend: SuiteReport['backend'];
  /** Start no case after one has failed. */
  bail?: boolean;
  onResult?: (result: CaseResult, done: number, total: number) => void;
}

function secondsSince(start: number): number {
  return Math.round(performance.now() - start) / 1000;
}

async function runCase(engine: Engine, entry: Case, backend: string): Promise<CaseResult> {
  const { name } = entry;
  const start = performance.now();
  try {
    const { job, bytes } = entry.make();
    const report = await engine.verify({ ...job, backend }, [bytes]);
    const result = { name, status: 'pass', digest: report.digest, seconds: secondsSince(start) } as const;
    return report.status === 'pass'
      ? result
      : { ...result, status: 'fail', message: `wrong ${describeMismatches(report)}` };
  } catch (error) {
    return { name, status: 'error', message: String(error), seconds: secondsSince(start) };
  }
}

export async function runSuite(engine: Engine, options: SuiteOptions): Promise<SuiteReport> {
  const { backend, quick = false, filter, bail, onResult } = options;
  const start = performance.now();
  const chosen = suiteCases(options);
  if (chosen.length === 0) {
    refuse(
      `no case${quick ? ' of the quick tier' : ''} matches ${JSON.stringify(filter)}; ` +
        'names look like mips/rgba8unorm/area/67x45/random',
    );
  }
  const { gpu, cpu } = (await engine.capabilities()).backends;
  if (backend === 'gpu' && !gpu.available) throw new TexkilnError('backend-unavailable', gpu.reason);

  const results = new Map<Case, CaseResult>();
  let failed = false;
  const run = async (entry: Case): Promise<void> => {
    if (bail && failed) return;
    const result = await runCase(engine, entry, backend);
    failed ||= result.status !== 'pass';
    results.set(entry, result);
    onResult?.(result, results.size, chosen.length);
  };
  const ofSize = (large: boolean): Case[] => chosen.filter(({ texels }) => texels > LARGE_TEXELS === large);
  // More cases at once than threads, so that the oracle has work while a kernel runs or compiles.
  await Promise.all([
    mapConcurrently(ofSize(false), cpu.threads + 2, run),
    mapConcurrently(ofSize(true), Math.ceil(cpu.threads / 2), run),
  ]);

  const cases = chosen.map(
    (entry): CaseResult => results.get(entry) ?? { name: entry.name, status: 'skipped', seconds: 0 },
  );
  const counts = { pass: 0, fail: 0, error: 0, skipped: 0 };
  for (const { status } of cases) counts[status]++;
  return {
    reportVersion: REPORT_VERSION,
    texkiln: VERSION,
    status: counts.pass === cases.length ? 'pass' : 'fail',
    backend,
    adapter: backend === 'gpu' && gpu.available ? gpu.adapter : undefined,
    quick,
    filter,
    seconds: secondsSince(start),
    counts,
    cases,
  };
}
