import { TexkilnError } from '../core/errors.ts';
import type { BackendName } from '../core/operations/shared-options.ts';
import { stepsFor } from '../core/steps.ts';
import type { Backend } from './backend.ts';
import { CpuBackend } from './cpu/cpu-backend.ts';
import type { GpuBackend } from './gpu/gpu-backend.ts';
import { withHostSteps } from './host/with-host-steps.ts';
import { referenceBackend } from './oracle-threads.ts';
import type { Plan } from './plans/plan.ts';
import type { ThreadPool } from './threads/thread-pool.ts';

/** Opens each backend when a job first needs it, and chooses among them. */
export class Backends {
  readonly #threads: ThreadPool;
  readonly #oneShot: boolean;
  #cpu: CpuBackend | undefined;
  #gpu: Promise<GpuBackend | TexkilnError> | undefined;

  constructor(threads: ThreadPool, oneShot: boolean) {
    this.#threads = threads;
    this.#oneShot = oneShot;
  }

  /** The open GPU, or why there is none. A lost device is replaced. */
  async gpu(): Promise<GpuBackend | TexkilnError> {
    const opening = (this.#gpu ??= openGpu());
    const gpu = await opening;
    if (gpu instanceof TexkilnError || gpu.lostBecause === undefined) return gpu;
    if (this.#gpu === opening) this.#gpu = gpu.close().then(openGpu);
    return this.#gpu;
  }

  /** `auto` takes the first that accepts the job: a hardware GPU, `cpu`, a software adapter, `reference`. */
  async choose(name: BackendName | 'auto', plan: Pick<Plan, 'levels' | 'needsGpu'>): Promise<Backend> {
    const { needsGpu } = plan;
    if (name === 'cpu' && needsGpu) {
      throw new TexkilnError(
        'backend-unavailable',
        `backend=cpu declines the job: ${needsGpu}; use backend=auto, gpu or reference`,
      );
    }
    if (name === 'gpu' || (name === 'auto' && (needsGpu || !this.#oneShot))) {
      const gpu = await this.gpu();
      if (gpu instanceof TexkilnError) {
        if (name === 'gpu') throw gpu;
      } else if (name === 'gpu' || needsGpu || !gpu.adapter.software) {
        return withHostSteps(gpu, this.#threads);
      }
    }
    if (name === 'reference' || needsGpu) return referenceBackend(this.#threads);
    // Its threads are its own, so that a long check by the oracle holds up no kernel.
    this.#cpu ??= new CpuBackend(this.#threads.size);
    this.#cpu.prepare(Math.max(...stepsFor(plan.levels).map(({ width, height }) => width * height)));
    return withHostSteps(this.#cpu, this.#threads);
  }

  async close(): Promise<void> {
    const gpu = await this.#gpu;
    await Promise.all([gpu instanceof TexkilnError ? undefined : gpu?.close(), this.#cpu?.close()]);
  }
}

async function openGpu(): Promise<GpuBackend | TexkilnError> {
  const { GpuBackend } = await import('./gpu/gpu-backend.ts');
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
