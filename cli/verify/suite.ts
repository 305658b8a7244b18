import { refuse } from '../../core/errors.ts';
import { parseOptions } from '../../core/job.ts';
import { choice, flag } from '../../core/option-types.ts';
import type { Comparison, SuiteReport } from '../../engine/internal.ts';
import { longName } from '../flags.ts';
import { readInput } from '../input-files.ts';
import { print, printJson } from '../messages.ts';
import { checkOutputs, writeReport } from '../output-files.ts';
import { showProgress } from './progress.ts';
import { withRunner } from './runner.ts';

/** The flags that go only with `--suite`: the syntax of a value, and the help. */
export const SUITE_FLAGS = {
  quick: ['', 'run the quick tier.'],
  filter: [' <words>', 'run the cases whose names hold all these words, separated by commas.'],
  bail: ['', 'stop at the first failure.'],
  report: [' <file>', 'write the report as JSON.'],
  pictures: ['', 'keep difference images in the report also of cases that pass.'],
  baseline: [' <file>', 'show what changed since this report. With --strict, any change fails.'],
  html: [' <file>', 'write this run and --baseline side by side, as one HTML file.'],
  fromReport: [' <file>', 'take the results from this report, and run nothing.'],
};

export type SuiteArguments = Partial<
  Record<'filter' | 'report' | 'junit' | 'baseline' | 'html' | 'fromReport' | 'server', string>
> &
  Partial<Record<'suite' | 'quick' | 'bail' | 'pictures' | 'json', boolean>> &
  Record<string, unknown>;

const SETTINGS = {
  backend: choice(['gpu', 'cpu'], { description: 'What computes the results.' }),
  strict: flag({ description: 'Any change since the baseline fails.' }),
};
const RUN_FLAGS = ['quick', 'filter', 'bail', 'pictures', 'backend', 'server'];
const LISTED_CHANGES = 50;

function deviceOf({ backend, adapter }: Pick<Comparison, 'backend' | 'adapter'>): string {
  return adapter?.description ?? backend;
}

function describeChanges(comparison: Comparison): string[] {
  const { compared, statusChanged, bytesChanged, onlyInBaseline, notInBaseline } = comparison;
  const changes = [
    ...statusChanged.map(({ name, before, after }) => `${before} to ${after}: ${name}`),
    ...bytesChanged.map((name) => `other bytes: ${name}`),
  ];
  const unlisted = changes.length - LISTED_CHANGES;
  return [
    ...changes.slice(0, LISTED_CHANGES),
    ...(unlisted > 0 ? [`and ${unlisted} more, which the JSON report lists`] : []),
    `since the baseline on ${deviceOf(comparison)}: of ${compared} cases, ${statusChanged.length} changed status ` +
      `and ${bytesChanged.length} changed bytes; ${notInBaseline} are new and ${onlyInBaseline} were not run`,
  ];
}

function summarize(report: SuiteReport): string {
  const { status, counts, cases, seconds } = report;
  const skipped = counts.skipped > 0 ? `, ${counts.skipped} skipped` : '';
  return (
    `${status}: ${counts.pass} of ${cases.length} cases passed, ${counts.fail + counts.error} failed${skipped}, ` +
    `on ${deviceOf(report)} in ${seconds.toFixed(1)} s`
  );
}

export async function verifySuite(paths: string[], given: SuiteArguments): Promise<void> {
  const stray = Object.keys(given).find(
    (name) => !(name in { ...SUITE_FLAGS, ...SETTINGS, suite: true, json: true, junit: true, server: true }),
  );
  if (stray ?? paths.length > 0)
    refuse(`--suite makes its own inputs and jobs; leave out ${stray ? longName(stray) : paths[0]}`);
  const { backend = 'gpu', strict } = parseOptions('--suite', SETTINGS, {
    backend: given.backend,
    strict: given.strict,
  });
  if (strict && given.baseline === undefined)
    refuse('--strict fails on any change since --baseline; give one');
  if (given.html !== undefined && given.baseline === undefined)
    refuse('--html shows two runs side by side; give the earlier one as --baseline');
  const idle = given.fromReport === undefined ? undefined : RUN_FLAGS.find((name) => name in given);
  if (idle) refuse(`--from-report runs nothing; leave out ${longName(idle)}`);
  checkOutputs(
    [given.report, given.junit, given.html],
    [given.baseline, given.fromReport].filter((path) => path !== undefined),
  );

  const { compareWith, htmlOf, junitOf, parseReport, runSuite } = await import('../../engine/internal.ts');
  await withRunner(given.server, async (runner, limits) => {
    const read = async (path: string | undefined): Promise<SuiteReport | undefined> => {
      const file = path === undefined ? undefined : await readInput(path, limits);
      return file && parseReport(file.name, file.bytes);
    };
    const earlier = await read(given.baseline);
    const { quick, filter, bail, pictures = given.html !== undefined } = given;
    const onResult = showProgress(process.stderr, process.env);
    const run =
      (await read(given.fromReport)) ??
      (await runSuite(runner, { backend, quick, filter, bail, pictures, onResult }));
    const baseline = earlier && compareWith(earlier, run);
    // A baseline that shares no case with this run gates nothing.
    const unchanged =
      baseline?.compared && baseline.statusChanged.length + baseline.bytesChanged.length === 0;
    const report = { ...run, status: strict && !unchanged ? 'fail' : run.status, baseline };
    if (report.status === 'fail') process.exitCode = 1;

    if (given.json) printJson(report);
    else print(...(baseline ? describeChanges(baseline) : []), summarize(report));
    if (given.report) await writeReport(given.report, `${JSON.stringify(report, undefined, 2)}\n`);
    if (given.junit) await writeReport(given.junit, junitOf(report));
    if (given.html) await writeReport(given.html, htmlOf(earlier!, report));
  });
}
