import type { Failure } from '../assets/failure.ts';
import type { BudgetedEngine } from '../assets/lazy-engine.ts';
import { counted } from '../core/counted.ts';
import { OPERATIONS, type Job } from '../core/job.ts';
import type { Report } from '../core/report.ts';
import { describeExtent } from '../core/texture.ts';
import { describeStatus } from '../core/verdict-text.ts';
import type { Result } from '../engine/index.ts';
import { mapConcurrently } from '../engine/runtime/index.ts';
import { readEngineConfig } from '../server/config.ts';
import { Variables } from '../server/variables.ts';
import { reportFailure } from './failures.ts';
import { inFlagTerms } from './flags.ts';
import { inputName, isLarge, openJobFiles, readJobFiles, STANDARD_STREAM } from './input-files.ts';
import { about, print, printWarning } from './messages.ts';
import { withEngine } from './one-shot-engine.ts';
import { writeOutput } from './output-files.ts';
import { remoteRunner } from './remote.ts';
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

/** Decoding one file takes one core, so files overlap, as far as the memory budget allows. */
const MAX_TASKS_AT_ONCE = 4;

function summarize({ report, byteLength }: Result): string {
  const { levels, format, backend, verify } = report;
  const facts = [
    levels.length > 0 && describeExtent(levels[0]).replaceAll('x', '×'),
    format,
    levels.length > 0 && counted(levels.length, 'level'),
    `${byteLength} bytes`,
    `backend ${backend}`,
    verify && `verify ${describeStatus(verify)}`,
  ];
  return facts.filter((fact) => typeof fact === 'string').join(', ');
}

/** Runs a task's job, and passes its result to `deliver`. */
type RunJob = (task: Task, deliver: (result: Result) => Promise<Report>) => Promise<Report>;

async function runTask(runJob: RunJob, job: Job, task: Task, quiet: boolean): Promise<Outcome> {
  const name = task.inputs.map(inputName).join(', ');
  const reword = (message: string): string => about(name, inFlagTerms(message, OPERATIONS[job.op]));
  async function deliver(result: Result): Promise<Report> {
    for (const warning of result.report.warnings) printWarning(warning, reword);
    await writeOutput(task.output, result.chunks());
    // Standard output may still be writing the last chunk.
    if (task.output === STANDARD_STREAM) return result.report;
    result.release();
    if (!quiet) print(`${task.output}: ${summarize(result)}`);
    return result.report;
  }
  try {
    return { ...task, ...(await runJob(task, deliver)) };
  } catch (error) {
    return { ...task, error: reportFailure(error, reword) };
  }
}

/** Runs every task, whether or not others fail. Outcomes are in the order of the tasks. */
export function runTasks(job: Job, tasks: Task[], options: TaskOptions): Promise<Outcome[]> {
  const { quiet, parts: partPaths, server } = options;
  const runAll = (threads: number, runJob: RunJob): Promise<Outcome[]> =>
    mapConcurrently(tasks, Math.min(threads, MAX_TASKS_AT_ONCE), (task) => runTask(runJob, job, task, quiet));
  if (server) {
    const { limits, threads = MAX_TASKS_AT_ONCE } = readEngineConfig(new Variables(process.env));
    const runner = remoteRunner(server);
    return runAll(threads, async (task, deliver) => {
      const { inputs, parts } = await readJobFiles(task.inputs, partPaths, limits);
      return deliver(await runner.run(job, inputs, { parts }));
    });
  }
  const runLocally = async ({ engine, threads, limits, memory }: BudgetedEngine): Promise<Outcome[]> => {
    const { runWithinBudget } = await import('../engine/internal.ts');
    return runAll(threads.size, async (task, deliver) =>
      runWithinBudget({
        files: await openJobFiles(task.inputs, partPaths, limits),
        reserve: (bytes) => memory.acquire(bytes),
        plan: ({ inputs, parts }) => engine.plan(job, inputs, { parts }),
        async run({ inputs, parts }, { kernelSeconds }) {
          // The other files have the same job, and are taken to be of about this size.
          const pendingSeconds = kernelSeconds * tasks.length;
          return deliver(await engine.run(job, inputs, { parts, pendingSeconds }));
        },
      }),
    );
  };
  return withEngine(runLocally, { startThread: tasks[0].inputs.slice(0, 1).some(isLarge) });
}
