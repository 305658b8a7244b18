import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import { INPUT_TYPES } from '../codecs/readers.ts';
import { TexkilnError } from '../core/errors.ts';
import { FORMAT_CHOICES } from '../core/formats.ts';
import { OPERATION_NAMES, parseJob, parseOptions } from '../core/job.ts';
import { DEFAULT_LIMITS, LARGEST_SIZE } from '../core/limits.ts';
import { integer } from '../core/option-types.ts';
import { VERSION } from '../core/version.ts';
import { Backends } from './backends/backends.ts';
import type { Threads } from './backends/tasks.ts';
import { compareTextures } from './compare/compare.ts';
import { describeFile } from './run/describe.ts';
import { withRetry } from './runtime/interruption.ts';
import { prepare } from './run/prepare.ts';
import { runJob } from './run/run-job.ts';
import { summaryOf } from './run/summary.ts';
import { ThreadPool } from './runtime/thread-pool.ts';
import type { Capabilities, Engine, EngineOptions, RunOptions } from './types.ts';
import { verifyJob } from './verify/verify-job.ts';

const SETTINGS = {
  threads: integer(1, 1024, { description: 'Worker threads.' }),
  maxSize: integer(1, LARGEST_SIZE, { description: 'Texels a side.' }),
  maxLayers: integer(1, 2 ** 20, { description: 'Layers a job.' }),
  maxUploadBytes: integer(1, Number.MAX_SAFE_INTEGER, { description: 'Bytes of input a job.' }),
  maxDecodedBytes: integer(1, Number.MAX_SAFE_INTEGER, { description: 'Bytes of texels a job.' }),
};

/** `pool` is for a caller that has work of its own for the engine's threads. The engine closes it. */
export async function createEngineOn(pool: Threads | undefined, options: EngineOptions): Promise<Engine> {
  const given = parseOptions('createEngine', SETTINGS, { ...options.limits, threads: options.threads });
  const { threads: threadCount = availableParallelism(), ...ownLimits } = given;
  const limits = { ...DEFAULT_LIMITS, ...ownLimits };
  const threads: Threads = pool ?? new ThreadPool(threadCount);
  const backends = new Backends(threads, options.oneShot ?? false);
  const resources = { limits, threads, backends };
  const running = new Set<Promise<unknown>>();
  let restarts = 0;
  let closing: Promise<void> | undefined;

  async function whileOpen<Value>(work: () => Promise<Value>): Promise<Value> {
    if (closing)
      throw new TexkilnError('backend-unavailable', 'the engine is closed; make another with createEngine');
    const promise = work();
    running.add(promise);
    try {
      return await promise;
    } finally {
      running.delete(promise);
    }
  }

  function asJob<Value>(attempt: () => Promise<Value>, { signal }: RunOptions = {}): Promise<Value> {
    // Each thread that the job uses or waits for listens.
    if (signal) setMaxListeners(0, signal);
    return whileOpen(() => withRetry(attempt, () => restarts++));
  }

  async function capabilities(): Promise<Capabilities> {
    const gpu = await backends.gpu.get();
    return {
      version: VERSION,
      operations: [...OPERATION_NAMES],
      formats: [...FORMAT_CHOICES],
      inputs: [...INPUT_TYPES],
      limits: { ...limits },
      backends: {
        gpu:
          gpu instanceof TexkilnError
            ? { available: false, reason: gpu.message }
            : { available: true, adapter: gpu.adapter },
        cpu: { available: true, threads: threads.size },
        reference: { available: true },
      },
    };
  }

  async function close(): Promise<void> {
    await Promise.allSettled(running);
    await Promise.all([backends.close(), threads.close()]);
  }

  return {
    run: (job, inputs, runOptions) =>
      asJob(() => runJob(resources, parseJob(job), inputs, runOptions), runOptions),
    verify: (job, inputs, runOptions) =>
      asJob(() => verifyJob(resources, job, inputs, runOptions), runOptions),
    compare: (given, inputs, runOptions) =>
      asJob(() => compareTextures(resources, given, inputs, runOptions), runOptions),
    plan: (job, inputs, { parts } = {}) =>
      whileOpen(async () => summaryOf(await prepare(parseJob(job), inputs, limits, parts))),
    inspect: (input) => whileOpen(() => describeFile(input, limits)),
    capabilities: () => whileOpen(capabilities),
    health: () => ({
      gpu: backends.gpu.state,
      gpuFaults: backends.gpu.faults,
      retries: backends.gpu.retries + restarts,
    }),
    close: () => (closing ??= close()),
  };
}
