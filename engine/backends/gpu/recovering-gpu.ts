import { TexkilnError } from '../../../core/errors.ts';
import type { Outcome } from '../../../core/steps/step.ts';
import { Interruption } from '../../runtime/interruption.ts';
import { ReadWriteLock } from '../../runtime/read-write-lock.ts';
import type { Health } from '../../types.ts';
import type { Backend } from '../backend.ts';
import type { GpuBackend } from './gpu-backend.ts';

/** A driver that is resetting refuses to open for a while. */
const REOPEN_MS = 2000;

type Work = Parameters<Backend['execute']>;

/** The device was lost, or ran out of memory. */
class DeviceFault extends TexkilnError {}

/** The engine's device: opened when it is first needed, and again whenever it is lost or out of memory. */
export class RecoveringGpu {
  state: Health['gpu'] = 'unused';
  /** Devices that have been given up. */
  faults = 0;
  /** Jobs that have been run again. */
  retries = 0;
  #opening: Promise<GpuBackend | TexkilnError> | undefined;
  /** The device in service. */
  #current: GpuBackend | undefined;
  #exhausted: GpuBackend | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #closed = false;
  readonly #executions = new Set<Promise<Outcome>>();
  readonly #lock = new ReadWriteLock();

  /** The open device, or why there is none. */
  get(): Promise<GpuBackend | TexkilnError> {
    if (this.#current?.lostBecause !== undefined) this.#replace(this.#current);
    return (this.#opening ??= this.#open());
  }

  async #open(): Promise<GpuBackend | TexkilnError> {
    const gpu = await openGpu();
    if (!(gpu instanceof TexkilnError)) {
      this.#current = gpu;
      this.state = 'open';
      void gpu.device.lost.then(() => this.#replace(gpu));
    } else if (this.state !== 'reopening') {
      this.state = 'absent';
    } else if (!this.#closed) {
      this.#timer = setTimeout(() => void (this.#opening = this.#open()), REOPEN_MS);
      this.#timer.unref();
    }
    return gpu;
  }

  #replace(gpu: GpuBackend): void {
    if (gpu !== this.#current || this.#closed) return;
    this.#current = undefined;
    this.state = 'reopening';
    this.faults++;
    // The old device's work ends, and its memory is freed, before the next one opens.
    this.#opening = Promise.allSettled(this.#executions)
      .then(() => gpu.close())
      .then(() => this.#open());
  }

  async #attempt(...work: Work): Promise<Outcome> {
    const signal = work[2]?.signal;
    signal?.throwIfAborted();
    const gpu = await this.get();
    // The whole job starts again, so that `auto` can choose another backend.
    if (gpu instanceof TexkilnError) throw new Interruption(gpu.code, gpu.message);
    // Lost while this job waited for it.
    if (gpu !== this.#current) return this.#attempt(...work);
    const execution = gpu.execute(...work);
    this.#executions.add(execution);
    try {
      const outcome = await execution;
      // What was read from a device that has since gone is not trusted.
      if (gpu.lostBecause === undefined) return outcome;
    } catch (cause) {
      signal?.throwIfAborted();
      if (gpu.lostBecause === undefined) {
        if (!(cause instanceof TexkilnError) || cause.code !== 'backend-unavailable') throw cause;
        this.#exhausted = gpu;
        throw new DeviceFault(cause.code, cause.message, { cause });
      }
    } finally {
      this.#executions.delete(execution);
    }
    throw new DeviceFault('backend-unavailable', `the GPU was lost (${gpu.lostBecause})`);
  }

  /**
   * The backend of one job. After a fault the job has the device to itself: it cannot take others down
   * a second time, and if it was only a bystander, the culprit cannot reach it. A second fault fails it.
   */
  forJob(): Backend {
    let suspect = false;
    let failure: TexkilnError | undefined;
    const alone = async (work: Work): Promise<Outcome> => {
      if (failure) throw failure;
      // Closed only now, when no other job is on it.
      if (this.#exhausted) this.#replace(this.#exhausted);
      this.#exhausted = undefined;
      try {
        return await this.#attempt(...work);
      } catch (cause) {
        if (!(cause instanceof DeviceFault)) throw cause;
        const message = `the job failed twice on the GPU, the second time alone; make it smaller, or use another backend. The cause: ${cause.message}`;
        throw (failure = new TexkilnError('backend-unavailable', message, { cause }));
      }
    };
    const job = {};
    const execute = async (...[wanted, sources, options]: Work): Promise<Outcome> => {
      const work: Work = [wanted, sources, { ...options, job }];
      try {
        if (!suspect) return await this.#lock.shared(() => this.#attempt(...work));
      } catch (error) {
        if (!(error instanceof DeviceFault)) throw error;
        if (!suspect) this.retries++;
        suspect = true;
      }
      return this.#lock.exclusive(() => alone(work));
    };
    return { name: 'gpu', execute };
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#opening;
    await this.#current?.close();
    // Dawn frees a destroyed device only once it is collected, and the caller may keep the closed engine.
    this.#current = this.#exhausted = this.#opening = undefined;
  }
}

async function openGpu(): Promise<GpuBackend | TexkilnError> {
  const { GpuBackend } = await import('./gpu-backend.ts');
  try {
    return await GpuBackend.open();
  } catch (cause) {
    if (cause instanceof TexkilnError) return cause;
    return new TexkilnError(
      'backend-unavailable',
      `the GPU did not open (${String(cause)}); use backend=cpu`,
      { cause },
    );
  }
}
