import { TexkilnError } from '../../core/errors.ts';
import type { BackendName } from '../../core/operations/shared-options.ts';
import { stepsFor } from '../../core/steps/step.ts';
import type { Plan } from '../planning/plan.ts';
import { ThreadPool } from '../runtime/thread-pool.ts';
import type { Backend } from './backend.ts';
import { CpuBackend } from './cpu/cpu-backend.ts';
import { RecoveringGpu } from './gpu/recovering-gpu.ts';
import { referenceBackend } from './oracle-threads.ts';
import { withHostSteps } from './with-host-steps.ts';

/** Opens each backend when a job first needs it, and chooses among them. */
export class Backends {
  readonly gpu = new RecoveringGpu();
  readonly #threads: ThreadPool;
  readonly #oneShot: boolean;
  #cpu: CpuBackend | undefined;

  constructor(threads: ThreadPool, oneShot: boolean) {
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
    if (name === 'reference' || needsGpu) return referenceBackend(this.#threads);
    // With threads of its own, a long check by the oracle holds up no kernel. A few jobs do not repay starting them.
    this.#cpu ??= new CpuBackend(this.#oneShot ? this.#threads : new ThreadPool(this.#threads.size));
    this.#cpu.prepare(stepsFor(plan.levels));
    return withHostSteps(this.#cpu, this.#threads);
  }

  async close(): Promise<void> {
    await Promise.all([this.gpu.close(), this.#cpu?.close()]);
  }
}
