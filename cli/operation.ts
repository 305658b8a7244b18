import { refuse } from '../core/errors.ts';
import { type Job, type OperationName, OPERATIONS, parseJob, traitsOf } from '../core/job.ts';
import { inFlagTerms } from './flags.ts';
import { STANDARD_STREAM } from './input-files.ts';
import { addFlags, splitParts } from './job-flags.ts';
import { printJson } from './messages.ts';
import { expandPatterns } from './patterns.ts';
import { runTasks } from './run-tasks.ts';
import type { StrictCommand } from './strict-command.ts';
import { type Destination, planTasks, withInferredContainer } from './tasks.ts';

type Arguments = Destination & { json?: boolean; server?: string } & Record<string, unknown>;

function jobFrom(op: OperationName, options: Record<string, unknown>): Job {
  try {
    return parseJob({ op, ...options });
  } catch (error) {
    refuse(inFlagTerms((error as Error).message, OPERATIONS[op]));
  }
}

async function run(op: OperationName, paths: string[], given: Arguments): Promise<void> {
  const { output, outDir, json = false, server = process.env.TEXKILN_SERVER, ...rest } = given;
  const [parts, options] = splitParts(OPERATIONS[op], rest);
  const job = withInferredContainer(jobFrom(op, options), output);
  const tasks = planTasks(job, await expandPatterns(paths), { output, outDir }, Object.values(parts));
  const outcomes = await runTasks(job, tasks, { quiet: json, parts, server: server?.trim() });
  if (!json) return;
  const stream = tasks[0].output === STANDARD_STREAM ? process.stderr : process.stdout;
  printJson(outDir === undefined ? outcomes[0] : outcomes, stream);
}

export function addOperationCommand(program: StrictCommand, op: OperationName): void {
  const { takesNoInput } = traitsOf({ op });
  const command = program.command(op).description(OPERATIONS[op].summary);
  // An input that it does not take is refused with the tasks, in plainer words than the parser has.
  if (takesNoInput) command.allowExcessArguments();
  else command.argument('<inputs...>', 'Image files, or - for standard input.');
  command
    .option(
      '-o, --output <file>',
      `Where the result goes, or - for standard output. (default: ${takesNoInput ? `${op}.ktx2` : 'beside the input'})`,
    )
    .option(
      '--out-dir <folder>',
      `Write ${takesNoInput ? 'the result' : 'one result for each input'} into this folder.`,
    )
    .option('--json', 'Print the whole report as JSON.')
    .option(
      '--server <url>',
      'Run on this texkiln service, with the key in TEXKILN_API_KEY. (default: TEXKILN_SERVER, or here)',
    )
    .action(() => run(op, command.args, command.opts()));
  addFlags(command, OPERATIONS[op]);
}
