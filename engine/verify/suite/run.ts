import { refuse, TexkilnError } from '../../../core/errors.ts';
import type { Verification } from '../../../core/report.ts';
import { describeMismatches, describeWorst } from '../../../core/verdict-text.ts';
import { VERSION } from '../../../core/version.ts';
import { mapConcurrently } from '../../runtime/concurrency.ts';
import type { AdapterReport } from '../../types.ts';
import type { Case, Subject } from './case.ts';
import { suiteCases, type Selection } from './cases.ts';

/** Raised when a report's layout changes so that an older reader would misread it. */
export const REPORT_VERSION = 1;

/** Cases above this take hundreds of megabytes each, so fewer of them run at once. */
const LARGE_TEXELS = 2 ** 19;

/** A broken driver fails thousands of cases, and a report should stay small enough to open. */
const DRAWN_FAILURES = 200;
const LARGEST_PICTURE_BYTES = 1 << 18;

export interface CaseResult {
  name: string;
  /** `error`: the job did not run to its end. `skipped`: an earlier failure stopped the run. */
  status: 'pass' | 'fail' | 'error' | 'skipped';
  digest?: string;
  message?: string;
  /** The error that comes nearest to failing, in words. Absent where every texel is exact. */
  worst?: string;
  /** Where the result is not the oracle's. The PNG is in base64. */
  difference?: { level: number; layer: number; png: string };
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
  /** Keep a difference image also of a case that passes, if some texel of it is not the correctly rounded one. */
  pictures?: boolean;
  onResult?: (result: CaseResult, done: number, total: number) => void;
}

function secondsSince(start: number): number {
  return Math.round(performance.now() - start) / 1000;
}

function worstOf({ levels }: Verification): string | undefined {
  const share = ({ worst }: (typeof levels)[number]): number =>
    worst ? (worst.error ?? Infinity) / worst.allowed : 0;
  const [level] = levels.toSorted(
    (a, b) => Math.sign(b.mismatches) - Math.sign(a.mismatches) || share(b) - share(a),
  );
  if (!level?.worst) return undefined;
  const [error, allowed] = describeWorst(level);
  return `${error} at level ${level.level}${allowed && `, where ${allowed} is allowed`}`;
}

/** `wantsPicture` is asked once the verdict is known. */
async function runCase(
  subject: Subject,
  entry: Case,
  backend: string,
  wantsPicture: (report: Verification) => boolean,
): Promise<CaseResult> {
  const { name } = entry;
  const start = performance.now();
  try {
    const { job, bytes, others = [], parts } = await entry.make(subject);
    const verify = (difference: boolean): Promise<Verification> =>
      subject.verify({ ...job, backend, difference }, [bytes, ...others], { parts });
    const report = await verify(false);
    const { status, digest } = report;
    const drawn = wantsPicture(report) ? await verify(true) : undefined;
    // A picture of other texels than the first ones would mislead.
    const picture = drawn?.digest === digest ? drawn?.difference : undefined;
    return {
      name,
      status: status === 'pass' ? 'pass' : 'fail',
      digest,
      ...(status !== 'pass' && { message: `wrong ${describeMismatches(report)}` }),
      worst: worstOf(report),
      ...(picture &&
        picture.png.length <= LARGEST_PICTURE_BYTES && {
          difference: { ...picture, png: Buffer.from(picture.png).toString('base64') },
        }),
      seconds: secondsSince(start),
    };
  } catch (error) {
    // Missing a case's `minPsnr` is a wrong result, though the job ends there.
    const status = error instanceof TexkilnError && error.code === 'low-psnr' ? 'fail' : 'error';
    return { name, status, message: String(error), seconds: secondsSince(start) };
  }
}

export function outcomeOf(cases: CaseResult[]): Pick<SuiteReport, 'status' | 'counts'> {
  const counts = { pass: 0, fail: 0, error: 0, skipped: 0 };
  for (const { status } of cases) counts[status]++;
  return { status: counts.pass === cases.length ? 'pass' : 'fail', counts };
}

export async function runSuite(subject: Subject, options: SuiteOptions): Promise<SuiteReport> {
  const { backend, quick = false, filter, bail, pictures, onResult } = options;
  const start = performance.now();
  const chosen = suiteCases(options).filter(({ gpuOnly }) => backend === 'gpu' || !gpuOnly);
  if (chosen.length === 0) {
    refuse(
      `no case${quick ? ' of the quick tier' : ''} matches ${JSON.stringify(filter)}${backend === 'cpu' ? ' on cpu' : ''}; ` +
        'names look like mips/rgba8unorm/area/67x45/random',
    );
  }
  const { gpu, cpu } = (await subject.capabilities()).backends;
  if (backend === 'gpu' && !gpu.available) throw new TexkilnError('backend-unavailable', gpu.reason);

  const results = new Map<Case, CaseResult>();
  let [failed, drawnFailures] = [false, 0];
  const wantsPicture = ({ status, levels }: Verification): boolean =>
    levels.some(({ mismatches }) => mismatches > 0)
      ? drawnFailures++ < DRAWN_FAILURES
      : status === 'pass' && pictures === true && levels.some(({ maxError }) => maxError > 0.5);
  const run = async (entry: Case): Promise<void> => {
    if (bail && failed) return;
    const result = await runCase(subject, entry, backend, wantsPicture);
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
  const { status, counts } = outcomeOf(cases);
  return {
    reportVersion: REPORT_VERSION,
    texkiln: VERSION,
    status,
    backend,
    adapter: backend === 'gpu' && gpu.available ? gpu.adapter : undefined,
    quick,
    filter,
    seconds: secondsSince(start),
    counts,
    cases,
  };
}
