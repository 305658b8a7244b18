import { refuse } from '../../core/errors.ts';
import { OPERATION_NAMES, OPERATIONS, partsOf, type OperationName } from '../../core/job.ts';
import type { Operation } from '../../core/operations/operation.ts';
import { parseVerifySpec, verify } from '../../core/operations/verify.ts';
import { choice } from '../../core/option-types.ts';
import { reportFailure } from '../failures.ts';
import { inFlagTerms, longName } from '../flags.ts';
import { addFlags } from '../job-flags.ts';
import { printJson } from '../messages.ts';
import { expandPatterns } from '../patterns.ts';
import type { StrictCommand } from '../strict-command.ts';
import { verifyFiles, type FileArguments } from './files.ts';
import { SUITE_FLAGS, verifySuite, type SuiteArguments } from './suite.ts';

type Arguments = SuiteArguments & FileArguments & { op?: string };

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

async function run(paths: string[], given: Arguments): Promise<void> {
  let op: OperationName = 'mips';
  try {
    if (given.suite) return await verifySuite(paths, given);
    op = parseVerifySpec({ op: given.op }).job.op;
    // `--filter` is also an option of mips.
    const stray = Object.keys(SUITE_FLAGS).find((name) => name in given && !(name in OPERATIONS[op].options));
    if (stray) refuse(`${longName(stray)} goes with --suite; give both or neither`);
    await verifyFiles(withOptionsOf(op), await expandPatterns(paths), given);
  } catch (error) {
    const failure = reportFailure(error, (message) => inFlagTerms(message, withOptionsOf(op)));
    if (given.json) printJson({ error: failure });
  }
}

export function addVerifyCommand(program: StrictCommand): void {
  const command = program
    .command('verify')
    .description(verify.summary)
    .argument(
      '[inputs...]',
      'The source images, or - for standard input. Several are verified one by one, unless the job joins them.',
    )
    .option('--candidate <file>', verify.parts.candidate.description)
    .option('--difference <file>', 'Write a PNG that shows where a level differs.')
    .option('--backend <name>', 'What computes the result: gpu, cpu or auto. (default: gpu)')
    .option('--json', 'Print the whole report as JSON.')
    .option('--junit <file>', 'Write the verdicts as JUnit XML.')
    .option(
      '--server <url>',
      'Verify on this texkiln service, with the key in TEXKILN_API_KEY. (default: here)',
    )
    .addHelpText(
      'after',
      '\nEvery flag of the operation applies too: see "texkiln mips --help" and the like.',
    )
    .action(run);
  addFlags(command, { ...verify, options: { op: OP, ...CRITERIA } });
  command.option('--suite', 'Check every operation, shape and format on generated inputs.');
  for (const [name, [value, help]] of Object.entries(SUITE_FLAGS))
    command.option(`${longName(name)}${value}`, `With --suite: ${help}`);
  // Which operation is meant is not known until the line is parsed, so its job refuses the flags of others.
  for (const op of OPERATION_NAMES) addFlags(command, OPERATIONS[op], { hidden: true });
}
