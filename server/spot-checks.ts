import type { FastifyBaseLogger } from 'fastify';
import { TexkilnError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import type { Engine, Result } from '../engine/index.ts';
import { digestOfBytes, type Semaphore } from '../engine/runtime/index.ts';
import type { FinishedJob, RequestScope, Upload } from '../routes/context.ts';
import type { ServerContext } from './admitted-request.ts';

/** Each keeps its upload's spool. */
const MOST_PENDING = 8;

interface Sample {
  job: Job;
  upload: Upload;
  bytes: number;
  /** Of the result that the client got. */
  digest: Promise<string>;
}

function digestOf(result: Result): Promise<string> {
  return digestOfBytes('result', [...result.chunks()]);
}

/** Runs a share of live jobs again under the oracle, one at a time, and compares with what was sent. */
export class SpotChecks {
  readonly #engine: Engine;
  readonly #context: ServerContext;
  readonly #turns: Semaphore;
  /** Cancels the check that has its turn. */
  #current: AbortController | undefined;
  #pending = 0;
  #closed = false;

  constructor(engine: Engine, turns: Semaphore, context: ServerContext) {
    this.#engine = engine;
    this.#turns = turns;
    this.#context = context;
  }

  /** Settles when it has no more need of the result. The check itself comes later. */
  async consider(
    { job, upload, memoryBytes, workingBytes, result }: FinishedJob,
    scope: RequestScope,
    log: FastifyBaseLogger,
  ): Promise<void> {
    const { settings, capacity, metrics } = this.#context;
    const { backend } = result.report;
    if (job.verify || backend === 'reference' || Math.random() >= settings.verifySample) return;
    // The oracle works on a copy.
    const bytes = upload.byteLength + 2 * memoryBytes + workingBytes;
    if (this.#pending >= MOST_PENDING || bytes > capacity.memory.size) {
      metrics.countVerdict('sample', 'skipped');
      return;
    }
    const again = { ...job, backend, verify: true, maxBytes: undefined };
    const digest = digestOf(result);
    scope.keepUploadFor(this.#enqueue({ job: again, upload, bytes, digest }, log));
    await digest;
  }

  async #enqueue(sample: Sample, log: FastifyBaseLogger): Promise<void> {
    this.#pending++;
    let status = 'skipped';
    const endTurn = await this.#turns.acquire(1);
    try {
      status = await this.#check(sample);
      if (status === 'differs')
        log.error({ job: sample.job }, 'a sampled job gave other bytes under the oracle');
    } catch (error) {
      const mismatch = error instanceof TexkilnError && error.code === 'oracle-mismatch';
      if (mismatch) status = 'fail';
      if (mismatch) log.error({ job: sample.job, err: error }, 'a sampled job failed verification');
      else log.warn({ err: error }, 'a sampled job could not be verified');
    }
    endTurn();
    this.#pending--;
    this.#context.metrics.countVerdict('sample', status);
  }

  async #check({ job, upload, bytes, digest }: Sample): Promise<string> {
    if (this.#closed) return 'skipped';
    const { settings, capacity } = this.#context;
    const cancel = (this.#current = new AbortController());
    const { signal } = cancel;
    const deadline = setTimeout(() => cancel.abort(), settings.runSeconds * 1000);
    let release: (() => void) | undefined;
    try {
      release = await capacity.reserveMemory(bytes, signal);
      const { inputs, parts } = await upload.load();
      const result = await this.#engine.run(job, inputs, { parts, signal });
      const checked = await digestOf(result);
      result.release();
      return checked === (await digest) ? 'pass' : 'differs';
    } finally {
      release?.();
      clearTimeout(deadline);
    }
  }

  close(): void {
    this.#closed = true;
    this.#current?.abort();
  }
}
