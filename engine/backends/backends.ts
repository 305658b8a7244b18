import { TexkilnError } from '../../core/errors.ts';
import type { BackendName } from '../../core/operations/shared-options.ts';
import { isBlockStep } from '../../core/steps/blocks.ts';
import { stepsFor } from '../../core/steps/step.ts';
import type { Plan } from '../planning/plan.ts';
import type { Backend } from './backend.ts';
import { CpuBackend } from './cpu/cpu-backend.ts';
import { RecoveringGpu } from './gpu/recovering-gpu.ts';
import { referenceBackend } from './oracle-threads.ts';
import type { Threads } from './tasks.ts';
import { withHostSteps } from './with-host-steps.ts';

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
      const gpu = await this.gpu.get();
      if (gpu instanceof TexkilnError) {
        if (name === 'gpu') throw gpu;
      } else if (name === 'gpu' || needsGpu || !gpu.adapter.software) {
        return withHostSteps(this.gpu.forJob(), this.#threads);
      }
    }
    // The oracle has a definition of every host step but the block encoders.
    if (name === 'reference' || needsGpu)
      return withHostSteps(referenceBackend(this.#threads), this.#threads, isBlockStep);
    this.#cpu ??= new CpuBackend(this.#threads);
    this.#cpu.prepare(stepsFor(plan.levels));
    return withHostSteps(this.#cpu, this.#threads);
  }

  async close(): Promise<void> {
    await this.gpu.close();
  }
}
