import { TexkilnError } from '../../core/errors.ts';
import type { BackendName } from '../../core/operations/shared-options.ts';
import { isBlockStep } from '../../core/steps/blocks.ts';
import type { Step } from '../../core/steps/step.ts';
import { kernelSeconds } from '../kernels/cost.ts';
import type { Backend } from './backend.ts';
import { CpuBackend } from './cpu/cpu-backend.ts';
import { missingKernel } from './cpu/twins.ts';
import { RecoveringGpu } from './gpu/recovering-gpu.ts';
import { referenceBackend } from './oracle-threads.ts';
import type { Threads } from './tasks.ts';
import { withHostSteps } from './with-host-steps.ts';

/** Opening a GPU and compiling its shaders takes up to this long. */
const GPU_START_SECONDS = 2;

/** Opens each backend when a job first needs it, and chooses among them. */
export class Backends {
  readonly gpu = new RecoveringGpu();
  readonly #threads: Threads;
  readonly #oneShot: boolean;
  #cpu: CpuBackend | undefined;

  constructor(threads: Threads, oneShot: boolean) {
    this.#threads = threads;
    this.#oneShot = oneShot;
  }

  /**
   * `auto` takes the first that accepts the job: a hardware GPU, `cpu`, a software adapter, `reference`. A one-shot
   * engine opens a GPU only where `cpu` declines the job, or would take longer than the opening.
   */
  async choose(
    name: BackendName | 'auto',
    { levels, runs }: { levels: Step[]; runs: number },
  ): Promise<Backend> {
    const missing = missingKernel(levels);
    if (name === 'cpu' && missing) {
      throw new TexkilnError(
        'backend-unavailable',
        `backend=cpu declines the job: its ${missing} kernel is written only for GPUs; use backend=auto, gpu or reference`,
      );
    }
    const repaysGpu = (): boolean =>
      !this.#oneShot || (runs * kernelSeconds(levels)) / this.#threads.size > GPU_START_SECONDS;
    if (name === 'gpu' || (name === 'auto' && (missing || repaysGpu()))) {
      const gpu = await this.gpu.get();
      if (gpu instanceof TexkilnError) {
        if (name === 'gpu') throw gpu;
      } else if (name === 'gpu' || missing || !gpu.adapter.software) {
        return withHostSteps(this.gpu.forJob(), this.#threads);
      }
    }
    // The oracle has a definition of every host step but the block encoders.
    if (name === 'reference' || missing)
      return withHostSteps(referenceBackend(this.#threads), this.#threads, isBlockStep);
    this.#cpu ??= new CpuBackend(this.#threads);
    this.#cpu.prepare(levels);
    return withHostSteps(this.#cpu, this.#threads);
  }

  async close(): Promise<void> {
    await this.gpu.close();
  }
}
