import { refuse } from '../core/errors.ts';
import { parseOptions } from '../core/job.ts';
import { choice, flag } from '../core/option-types.ts';
import type { Comparison, SuiteReport } from '../engine/internal.ts';
import { longName } from './flags.ts';
import { readInput } from './input-files.ts';
import { print, printJson } from './messages.ts';
import { withEngine } from './one-shot-engine.ts';
import { checkOutputs, writeOutput } from './output-files.ts';
import { showProgress } from './verify-progress.ts';

/** The flags that go only with `--suite`: the syntax of a value, and the help. */
export const SUITE_FLAGS = {
  quick: ['', 'run the quick tier.'],
  filter: [' <words>', 'run the cases whose names hold all these words, separated by commas.'],
  bail: ['', 'stop at the first failure.'],
  report: [' <file>', 'write the report as JSON.'],
  junit: [' <file>', 'write the report as JUnit XML.'],
  baseline: [' <file>', 'show what changed since this report. With --strict, any change fails.'],
};

export type SuiteArguments = Partial<Record<'filter' | 'report' | 'junit' | 'baseline', string>> &
  Partial<Record<'suite' | 'quick' | 'bail' | 'json', boolean>> &
  Record<string, unknown>;

const SETTINGS = {
  backend: choice(['gpu', 'cpu'], { description: 'What computes the results.' }),
  strict: flag({ description: 'Any change since the baseline fails.' }),
};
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
    (name) => !(name in { ...SUITE_FLAGS, ...SETTINGS, suite: true, json: true }),
  );
  if (stray ?? paths.length > 0)
    refuse(`--suite makes its own inputs and jobs; leave out ${stray ? longName(stray) : paths[0]}`);
  const { backend = 'gpu', strict } = parseOptions('--suite', SETTINGS, {
    backend: given.backend,
    strict: given.strict,
  });
  if (strict && given.baseline === undefined)
    refuse('--strict fails on any change since --baseline; give one');
  checkOutputs([given.report, given.junit], given.baseline === undefined ? [] : [given.baseline]);

  const { compareWith, junitOf, parseBaseline, runSuite } = await import('../engine/internal.ts');
  await withEngine(async ({ engine, limits }) => {
    const file = given.baseline === undefined ? undefined : await readInput(given.baseline, limits);
    const earlier = file && parseBaseline(file.name, file.bytes);
    const { quick, filter, bail } = given;
    const onResult = showProgress(process.stderr, process.env);
    const run = await runSuite(engine, { backend, quick, filter, bail, onResult });
    const baseline = earlier && compareWith(earlier, run);
    // A baseline that shares no case with this run gates nothing.
    const unchanged =
      baseline?.compared && baseline.statusChanged.length + baseline.bytesChanged.length === 0;
    const report = { ...run, status: strict && !unchanged ? 'fail' : run.status, baseline };
    if (report.status === 'fail') process.exitCode = 1;

    if (given.json) printJson(report);
    else print(...(baseline ? describeChanges(baseline) : []), summarize(report));
    if (given.report)
      await writeOutput(given.report, [Buffer.from(`${JSON.stringify(report, undefined, 2)}\n`)]);
    if (given.junit) await writeOutput(given.junit, [Buffer.from(junitOf(report))]);
  });
}
