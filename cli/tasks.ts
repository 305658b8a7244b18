// Decides which inputs go to which output, and refuses a plan that would lose a file before any work is done.

import { dirname, join, parse } from 'node:path';
import { refuse } from '../core/errors.ts';
import { type Job, OPERATIONS, parseJob, traitsOf } from '../core/job.ts';
import {
  containerNamedBy,
  extensionOf,
  givenContainer,
  givesJson,
  JOINING_OPTIONS,
  joiningOf,
  resultType,
} from '../core/job-traits.ts';
import { flagsOf } from './flags.ts';
import { checkStandardInput, examine, STANDARD_STREAM } from './input-files.ts';
import { identity } from './output-files.ts';

export interface Destination {
  output?: string;
  outDir?: string;
}

/** One run of the engine. */
export interface Task {
  inputs: string[];
  output: string;
}

/** Names that promise a file type, so that another kind of file under one would mislead. */
const TYPED_EXTENSION = /^(png|jpe?g|webp|avif|tiff?|gif|bmp|tga|exr|hdr|pfm|dds|ktx2?|basis|json)$/;

/** What the result's name may end in. */
function extensionsOf(job: Job): string[] {
  return givesJson(job)
    ? ['json']
    : flagsOf(OPERATIONS[job.op]).find(({ name }) => name === 'container')!.choices;
}

export function withInferredContainer(job: Job, output = ''): Job {
  if (givenContainer(job) && !givesJson(job)) return job;
  const container = containerNamedBy(job, output);
  if (container) return parseJob({ ...job, container });
  const extension = extensionOf(output);
  if (!TYPED_EXTENSION.test(extension)) return job;
  const known = extensionsOf(job);
  if (known.includes(extension)) return job;
  const endings = known.map((name) => `.${name}`).join(' or ');
  refuse(`${job.op} cannot write a .${extension} file; end the output's name in ${endings}`);
}

function defaultOutput(input: string | undefined, op: string, extension: string, outDir?: string): string {
  if (input === undefined) return join(outDir ?? '.', `${op}.${extension}`);
  if (input === STANDARD_STREAM) {
    if (outDir !== undefined) refuse('standard input has no name for --out-dir to use; give -o');
    return STANDARD_STREAM;
  }
  if (extension === 'json' && outDir === undefined) return STANDARD_STREAM;
  const stem = join(outDir ?? dirname(input), parse(input).name);
  const plain = `${stem}.${extension}`;
  return identity(plain) === identity(input) ? `${stem}.${op}.${extension}` : plain;
}

function checkDestination({ output, outDir }: Destination): void {
  if (output !== undefined && outDir !== undefined) refuse('give -o or --out-dir, not both');
  if (output === '' || outDir === '') refuse('the output path is empty');
  if (output && (/[\\/]$/.test(output) || examine(output)?.isDirectory()))
    refuse(`-o names a file, but ${output} is a folder; use --out-dir`);
  if (outDir && examine(outDir)?.isDirectory() === false)
    refuse(`--out-dir names a folder, but ${outDir} is a file; use -o`);
}

function checkOverwrites(tasks: Task[], parts: string[]): void {
  const files = [...tasks.flatMap(({ inputs }) => inputs), ...parts].filter(
    (path) => path !== STANDARD_STREAM,
  );
  const read = new Set(files.map(identity));
  const written = new Map<string, string>();
  for (const { inputs, output } of tasks.filter((task) => task.output !== STANDARD_STREAM)) {
    const id = identity(output);
    if (read.has(id)) refuse(`${output} is an input, and would be overwritten; choose another output`);
    if (written.has(id))
      refuse(`${written.get(id)} and ${inputs[0]} would both be written to ${output}; run them apart`);
    written.set(id, inputs[0]);
  }
}

export function planTasks(job: Job, paths: string[], destination: Destination, parts: string[] = []): Task[] {
  checkStandardInput(paths);
  checkDestination(destination);
  const { output, outDir } = destination;
  const { takesNoInput } = traitsOf(job);
  if (takesNoInput && paths.length > 0)
    refuse(`${job.op} takes no input; leave out ${paths[0]}, or put -o before it if it is the output`);
  const joined = joiningOf(job);
  if (paths.length > 1 && !joined && outDir === undefined) {
    const joining = JOINING_OPTIONS.filter((name) => name in OPERATIONS[job.op].options);
    const remedies = ['--out-dir for one result each', ...joining.map((name) => `--${name}`)];
    refuse(`there are ${paths.length} inputs (${paths[0]}, ${paths[1]}); give ${remedies.join(', or ')}`);
  }

  const extension = resultType(job);
  const named = output === '/dev/stdout' ? STANDARD_STREAM : output;
  const tasks = (joined || takesNoInput ? [paths] : paths.map((path) => [path])).map((inputs) => ({
    inputs,
    output: named ?? defaultOutput(inputs[0], job.op, extension, outDir),
  }));
  if (tasks[0].output === STANDARD_STREAM && extension !== 'json' && process.stdout.isTTY)
    refuse('standard output is a terminal; redirect it, or give -o a file');
  checkOverwrites(tasks, parts);
  return tasks;
}
