import { refuse } from '../core/errors.ts';
import { OPERATION_NAMES, OPERATIONS, partsOf, type OperationName } from '../core/job.ts';
import { joiningOf } from '../core/job-traits.ts';
import type { Operation } from '../core/operations/operation.ts';
import { parseVerifySpec, verify } from '../core/operations/verify.ts';
import { choice } from '../core/option-types.ts';
import { reportFailure } from './failures.ts';
import { inFlagTerms } from './flags.ts';
import { checkStandardInput, readJobFiles } from './input-files.ts';
import { addFlags, splitParts } from './job-flags.ts';
import { print, printJson, printWarning } from './messages.ts';
import { withEngine } from './one-shot-engine.ts';
import { checkOutputs, writeOutput } from './output-files.ts';
import type { StrictCommand } from './strict-command.ts';
import { SUITE_FLAGS, verifySuite, type SuiteArguments } from './verify-suite.ts';
import { describeVerification } from './verify-text.ts';

type Arguments = SuiteArguments & { op?: string; difference?: string };

/** `--difference` takes a path, so it is declared apart. */
const { difference: _, ...CRITERIA } = verify.options;
const OP = choice(OPERATION_NAMES, { description: 'The operation to check.', defaultText: 'mips' });

function withOptionsOf(op: OperationName): Operation {
  return {
    ...verify,
    options: { op: OP, ...CRITERIA, ...OPERATIONS[op].options },
    parts: { ...verify.parts, ...partsOf(op) },
  };
}

async function verifyFiles(
  op: OperationName,
  paths: string[],
  { json, difference, ...given }: Arguments,
): Promise<void> {
  const reword = (message: string): string => inFlagTerms(message, withOptionsOf(op));
  const [files, options] = splitParts(withOptionsOf(op), given);
  const { job, criteria } = parseVerifySpec({ ...options, difference: difference !== undefined });
  if (paths.length === 0 && !('candidate' in files))
    refuse('there is nothing to verify; give an image, --candidate or --suite');
  if (paths.length > 1 && !joiningOf(job))
    refuse(
      `there are ${paths.length} inputs; give --array or --cube, or name the file to judge with --candidate`,
    );
  if (criteria.differenceLevel !== undefined && difference === undefined)
    refuse('--difference-level needs --difference, the file to write');
  const read = [...paths, ...Object.values(files)];
  checkStandardInput(read);
  checkOutputs([difference], read);

  await withEngine(async ({ engine, limits }) => {
    const { inputs, parts } = await readJobFiles(paths, files, limits);
    const { difference: picture, ...report } = await engine.verify({ ...job, ...criteria }, inputs, {
      parts,
    });
    if (report.status !== 'pass') process.exitCode = 1;
    for (const warning of report.warnings) printWarning(warning, reword);
    if (picture) await writeOutput(difference!, [picture.png]);
    const written = picture && { level: picture.level, layer: picture.layer, file: difference };
    if (json) return printJson({ ...report, difference: written });
    print(...describeVerification(report, reword));
    if (written) print(`${difference}: the differences of level ${written.level}, layer ${written.layer}`);
  });
}

async function run(paths: string[], given: Arguments): Promise<void> {
  let op: OperationName = 'mips';
  try {
    if (given.suite) return await verifySuite(paths, given);
    op = parseVerifySpec({ op: given.op }).job.op;
    // `--filter` is also an option of mips.
    const stray = Object.keys(SUITE_FLAGS).find((name) => name in given && !(name in OPERATIONS[op].options));
    if (stray) refuse(`--${stray} goes with --suite; give both or neither`);
    await verifyFiles(op, paths, given);
  } catch (error) {
    const failure = reportFailure(error, (message) => inFlagTerms(message, withOptionsOf(op)));
    if (given.json) printJson({ error: failure });
  }
}

export function addVerifyCommand(program: StrictCommand): void {
  const command = program
    .command('verify')
    .description(verify.summary)
    .argument('[inputs...]', 'The source images, or - for standard input.')
    .option('--candidate <file>', verify.parts.candidate.description)
    .option('--difference <file>', 'Write a PNG that shows where a level differs.')
    .option('--backend <name>', 'What computes the result: gpu, cpu or auto. (default: gpu)')
    .option('--json', 'Print the whole report as JSON.')
    .addHelpText(
      'after',
      '\nEvery flag of the operation applies too: see "texkiln mips --help" and the like.',
    )
    .action(run);
  addFlags(command, { ...verify, options: { op: OP, ...CRITERIA } });
  command.option('--suite', 'Check every shape, format, reduction and pattern on this machine.');
  for (const [name, [value, help]] of Object.entries(SUITE_FLAGS))
    command.option(`--${name}${value}`, `With --suite: ${help}`);
  // Which operation is meant is not known until the line is parsed, so its job refuses the flags of others.
  for (const op of OPERATION_NAMES) addFlags(command, OPERATIONS[op], { hidden: true });
}
