import { availableParallelism } from 'node:os';
import type { Failure } from '../assets/failure.ts';
import { OPERATIONS, type Job } from '../core/job.ts';
import type { Limits } from '../core/limits.ts';
import type { Report } from '../core/report.ts';
import type { Result } from '../engine/index.ts';
import { mapConcurrently, startSpareThreads } from '../engine/runtime/index.ts';
import { readEngineConfig, type EngineConfig } from '../server/config.ts';
import { reportFailure } from './failures.ts';
import { inFlagTerms } from './flags.ts';
import { inputName, isLarge, readJobFiles, STANDARD_STREAM } from './input-files.ts';
import { about, print, printWarning } from './messages.ts';
import { withEngine } from './one-shot-engine.ts';
import { writeOutput } from './output-files.ts';
import { remoteRunner, type Runner } from './remote.ts';
import type { Task } from './tasks.ts';

/** What `--json` prints for a task. */
export type Outcome = Task & (Report | { error: Failure });

interface TaskOptions {
  quiet: boolean;
  /** The path of each part. */
  parts: Record<string, string>;
  /** The URL of a service that runs the jobs. */
  server?: string;
}

/** Decoding one file takes one core, so files overlap; each one in flight holds its texels in memory. */
const MAX_TASKS_AT_ONCE = 4;

function summarize({ report, byteLength }: Result): string {
  const { levels, options, backend, verify } = report;
  const facts = [
    levels.length > 0 && `${levels[0].width}×${levels[0].height}`,
    options.format,
    levels.length > 0 && `${levels.length} ${levels.length === 1 ? 'level' : 'levels'}`,
    `${byteLength} bytes`,
    `backend ${backend}`,
    verify && `verify ${verify.status}`,
  ];
  return facts.filter((fact) => typeof fact === 'string').join(', ');
}

async function runTask(
  runner: Runner,
  limits: Limits,
  job: Job,
  task: Task,
  { quiet, parts: partPaths }: TaskOptions,
): Promise<Outcome> {
  const name = task.inputs.map(inputName).join(', ');
  const reword = (message: string): string => about(name, inFlagTerms(message, OPERATIONS[job.op]));
  try {
    const { inputs, parts } = await readJobFiles(task.inputs, partPaths, limits);
    const result = await runner.run(job, inputs, { parts });
    for (const warning of result.report.warnings) printWarning(warning, reword);
    await writeOutput(task.output, result.chunks());
    if (!quiet && task.output !== STANDARD_STREAM) print(`${task.output}: ${summarize(result)}`);
    return { ...task, ...result.report };
  } catch (error) {
    return { ...task, error: reportFailure(error, reword) };
  }
}

/** Runs every task, whether or not others fail. Outcomes are in the order of the tasks. */
export function runTasks(job: Job, tasks: Task[], options: TaskOptions): Promise<Outcome[]> {
  function runAll(runner: Runner, config: EngineConfig): Promise<Outcome[]> {
    const { limits, threads = options.server ? MAX_TASKS_AT_ONCE : availableParallelism() } = config;
    return mapConcurrently(tasks, Math.min(threads, MAX_TASKS_AT_ONCE), (task) =>
      runTask(runner, limits, job, task, options),
    );
  }
  if (options.server) return runAll(remoteRunner(options.server), readEngineConfig(process.env));
  // It starts on another core while this one loads the engine and reads the file.
  if (isLarge(tasks[0].inputs[0])) startSpareThreads(1);
  return withEngine(runAll);
}
