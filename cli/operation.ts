import { Option } from 'commander';
import { type Job, type OperationName, OPERATIONS, parseJob, partsOf } from '../core/job.ts';
import { usageError } from './failures.ts';
import { type Flag, flagsOf, inFlagTerms, longName } from './flags.ts';
import { STANDARD_STREAM } from './input-files.ts';
import { printJson } from './messages.ts';
import { runTasks } from './run-tasks.ts';
import type { StrictCommand } from './strict-command.ts';
import { type Destination, planTasks, withInferredContainer } from './tasks.ts';

type Arguments = Destination & { json?: boolean; server?: string } & Record<string, unknown>;

/** A longer list would bury the rest of the help. A wrong value's error has all of it. */
const MAX_LISTED_CHOICES = 8;

function optionFor({ long, description, defaultText, isSwitch, choices, range }: Flag): Option {
  const values = choices.length > MAX_LISTED_CHOICES ? '' : (range ?? choices.join(', '));
  const notes = [values, defaultText && `default: ${defaultText}`].filter(Boolean).join('; ');
  const syntax = isSwitch ? long : `${long} <${range ? 'n' : 'value'}>`;
  return new Option(syntax, notes ? `${description} (${notes})` : description);
}

function jobFrom(op: OperationName, options: Record<string, unknown>): Job {
  try {
    return parseJob({ op, ...options });
  } catch (error) {
    throw usageError(inFlagTerms((error as Error).message, OPERATIONS[op]));
  }
}

/** A part that shares an option's name is given by that flag, as a path: a value that ends in an extension. */
function takeParts(op: OperationName, options: Record<string, unknown>): Record<string, string> {
  const paths: Record<string, string> = {};
  for (const name of Object.keys(partsOf(op))) {
    const value = options[name];
    if (typeof value !== 'string' || (name in OPERATIONS[op].options && !/\.[a-z]\w+$/i.test(value)))
      continue;
    paths[name] = value;
    delete options[name];
  }
  return paths;
}

async function run(op: OperationName, flags: Flag[], paths: string[], given: Arguments): Promise<void> {
  const { output, outDir, json = false, server = process.env.TEXKILN_SERVER, ...options } = given;
  const parts = takeParts(op, options);
  const job = withInferredContainer(jobFrom(op, options), flags, output);
  const tasks = planTasks(job, flags, paths, { output, outDir }, Object.values(parts));
  const outcomes = await runTasks(job, tasks, { quiet: json, parts, server: server?.trim() });
  if (!json) return;
  const stream = tasks[0].output === STANDARD_STREAM ? process.stderr : process.stdout;
  printJson(outDir === undefined ? outcomes[0] : outcomes, stream);
}

export function addOperationCommand(program: StrictCommand, op: OperationName): void {
  const flags = flagsOf(OPERATIONS[op]);
  const command = program
    .command(op)
    .description(OPERATIONS[op].summary)
    .argument('<inputs...>', 'Image files, or - for standard input.')
    .option(
      '-o, --output <file>',
      'Where the result goes, or - for standard output. (default: beside the input)',
    )
    .option('--out-dir <folder>', 'Write one result for each input into this folder.')
    .option('--json', 'Print the whole report as JSON.')
    .option(
      '--server <url>',
      'Run on this texkiln service, with the key in TEXKILN_API_KEY. (default: TEXKILN_SERVER, or here)',
    )
    .action((paths: string[], given: Arguments) => run(op, flags, paths, given));
  for (const [name, { description }] of Object.entries(partsOf(op))) {
    if (!(name in OPERATIONS[op].options)) command.option(`${longName(name)} <file>`, description);
  }
  for (const flag of flags) {
    const option = optionFor(flag);
    command.addOption(option);
    if (flag.isSwitch) command.valuedSwitches.add(option);
  }
}
