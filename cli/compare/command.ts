import { join } from 'node:path';
import type { Failure } from '../../assets/failure.ts';
import type { BudgetedEngine } from '../../assets/lazy-engine.ts';
import type { CompareReport } from '../../core/compare-report.ts';
import { refuse, TexkilnError } from '../../core/errors.ts';
import { compare, parseCompareOptions, type CompareOptions } from '../../core/operations/compare.ts';
import type { CaseResult } from '../../engine/internal.ts';
import { reportFailure } from '../failures.ts';
import { inFlagTerms } from '../flags.ts';
import { checkStandardInput, examine, inputName, readJobFiles } from '../input-files.ts';
import { addFlags } from '../job-flags.ts';
import { print, printJson, printWarning } from '../messages.ts';
import { withEngine } from '../one-shot-engine.ts';
import { checkOutputs, writeOutput, writeReport } from '../output-files.ts';
import type { StrictCommand } from '../strict-command.ts';
import { pairFolders, type Pair } from './folders.ts';
import { summaryOf, tableOf } from './text.ts';

type Arguments = { json?: boolean; junit?: string; difference?: string } & Record<string, unknown>;

type Written = Omit<NonNullable<CompareReport['difference']>, 'png'> & { file: string };

/** What `--json` prints for a pair. */
type Outcome = { name: string; inputs: string[] } & (
  | (Omit<CompareReport, 'difference'> & { difference?: Written })
  | { status: 'error'; error: Failure }
);

/** `--difference` takes a path, so it is declared apart. */
const { difference: _, ...FLAGS } = compare.options;

function reword(message: string): string {
  return inFlagTerms(message, compare);
}

interface Task extends Pair {
  /** Where its difference image goes. */
  picture?: string;
}

async function comparePair(
  { engine, limits }: BudgetedEngine,
  options: CompareOptions,
  { name, paths, problem, picture }: Task,
  inFolder: boolean,
): Promise<Outcome> {
  try {
    if (problem) throw new TexkilnError('not-found', problem);
    const { inputs } = await readJobFiles(paths, {}, limits);
    const { difference, ...report } = await engine.compare(
      { ...options, difference: picture !== undefined },
      inputs,
    );
    for (const warning of report.warnings) printWarning(warning, reword);
    if (report.status === 'fail') process.exitCode ||= 1;
    // In a folder, a picture for each equal pair would bury those that matter.
    if (!difference || (inFolder && report.maxError === 0)) return { name, inputs: paths, ...report };
    const { png, ...place } = difference;
    await writeOutput(picture!, [png]);
    return { name, inputs: paths, ...report, difference: { ...place, file: picture! } };
  } catch (error) {
    return { name, inputs: paths, status: 'error', error: reportFailure(error, reword) };
  }
}

function describe(outcome: Outcome, inFolder: boolean): string[] {
  if (outcome.status === 'error') return [];
  const { name, status, failures, difference, ...rest } = outcome;
  const report = { status, failures, ...rest };
  const drawn = difference && `  ${difference.file}: level ${difference.level}, layer ${difference.layer}`;
  return [
    `${status}: ${name}: ${summaryOf(report)}`,
    ...(inFolder ? [] : tableOf(report)),
    ...failures.map(({ message }) => `  ${reword(message)}`),
    ...(drawn ? [drawn] : []),
  ];
}

async function tasksFor(
  paths: string[],
  options: CompareOptions,
  difference: string | undefined,
): Promise<[Task[], inFolder: boolean]> {
  const [first, second] = paths.map((path) => examine(path)?.isDirectory() === true);
  if (!first && !second)
    return [[{ name: paths.map(inputName).join(' and '), paths, picture: difference }], false];
  if (first !== second)
    refuse(
      `${paths[first ? 0 : 1]} is a folder and ${paths[first ? 1 : 0]} is not; give two files or two folders`,
    );
  if (difference === '' || (difference && examine(difference)?.isDirectory() === false))
    refuse(`for two folders --difference names a folder, and ${JSON.stringify(difference)} is not one`);
  const pairs = await pairFolders(paths, options.rawFormat !== undefined);
  return [
    pairs.map((pair) => ({
      ...pair,
      picture: difference && join(difference, `${pair.name}.difference.png`),
    })),
    true,
  ];
}

async function compareAll(paths: string[], { json, junit, difference, ...given }: Arguments): Promise<void> {
  const options = parseCompareOptions(given);
  if (options.differenceLevel !== undefined && difference === undefined)
    refuse('--difference-level needs --difference, the file to write');
  checkStandardInput(paths);
  const [tasks, inFolder] = await tasksFor(paths, options, difference);
  checkOutputs(
    [junit, ...tasks.map(({ picture }) => picture)],
    tasks.flatMap((task) => task.paths),
  );

  const { junitOfCases } = await import('../../engine/internal.ts');
  const outcomes: Outcome[] = [];
  const cases: CaseResult[] = [];
  await withEngine(async (opened) => {
    for (const task of tasks) {
      const start = performance.now();
      const outcome = await comparePair(opened, options, task, inFolder);
      if (!json) print(...describe(outcome, inFolder));
      const reasons =
        outcome.status === 'error' ? [outcome.error.detail] : outcome.failures.map(({ message }) => message);
      const seconds = Math.round(performance.now() - start) / 1000;
      cases.push({ name: task.name, status: outcome.status, message: reword(reasons.join('; ')), seconds });
      outcomes.push(outcome);
    }
  });

  const passed = outcomes.filter(({ status }) => status === 'pass').length;
  const status = passed === outcomes.length ? 'pass' : 'fail';
  if (json) printJson(inFolder ? { status, files: outcomes } : outcomes[0]);
  else if (inFolder) print(`${status}: ${passed} of ${outcomes.length} passed`);
  if (junit) await writeReport(junit, junitOfCases('texkiln compare', cases));
}

export function addCompareCommand(program: StrictCommand): void {
  const command = program
    .command('compare')
    .description(compare.summary)
    .argument('<a>', 'A texture, a folder of them, or - for standard input.')
    .argument('<b>', 'The texture or the folder to compare it with.')
    .option(
      '--difference <path>',
      'Write a PNG that shows where they differ. For two folders, a folder of them.',
    )
    .option('--junit <file>', 'Write the verdicts as JUnit XML.')
    .option('--json', 'Print the whole report as JSON.')
    .action(async (a: string, b: string, given: Arguments) => {
      await compareAll([a, b], given).catch((error: unknown) => {
        const failure = reportFailure(error, reword);
        if (given.json) printJson({ status: 'error', error: failure });
      });
    });
  addFlags(command, { ...compare, options: FLAGS });
}
