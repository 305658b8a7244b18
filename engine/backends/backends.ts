import { TexkilnError } from '../../core/errors.ts';
import type { BackendName } from '../../core/operations/shared-options.ts';
import type { Step } from '../../core/steps/step.ts';
import { kernelSeconds, secondsOf, type Work } from '../kernels/cost.ts';
import type { Backend } from './backend.ts';
import { CpuBackend } from './cpu/cpu-backend.ts';
import type { GpuBackend } from './gpu/gpu-backend.ts';
import { RecoveringGpu } from './gpu/recovering-gpu.ts';
import { referenceBackend } from './reference.ts';
import type { Threads } from './tasks.ts';
import { withBlocksOn } from './with-blocks-on.ts';
import { withHostSteps } from './with-host-steps.ts';
import { createRunQueue, withRunQueue } from './with-run-queue.ts';

/** What a hardware GPU takes to open, and to load a job's shaders. Its driver keeps them, so only a first run compiles. */
const START_SECONDS = { open: 0.25, shaders: 0.25 };

/** Whether a one-shot engine opens a GPU for kernels that take this long on one core. */
export function repaysGpu(seconds: number, threads: Threads, isOpen = false): boolean {
  return seconds / threads.size > (isOpen ? 0 : START_SECONDS.open) + START_SECONDS.shaders;
}

/** Opens each backend when a job first needs it, and chooses among them. */
export class Backends {
  readonly gpu = new RecoveringGpu();
  readonly #threads: Threads;
  readonly #oneShot: boolean;
  readonly #gpuRuns = createRunQueue();
  #cpu: CpuBackend | undefined;

  constructor(threads: Threads, oneShot: boolean) {
    this.#threads = threads;
    this.#oneShot = oneShot;
  }

  /**
   * `auto` takes a hardware GPU where that repays its start, and otherwise `cpu`. `pendingSeconds` are those of all the
   * caller's jobs together.
   */
  async choose(name: BackendName | 'auto', work: Work, pendingSeconds = 0): Promise<Backend> {
    const { levels, blocks = [] } = work;
    if (name === 'reference') {
      const oracle = referenceBackend(this.#threads);
      return blocks.length > 0 ? withBlocksOn(this.#onCpu(blocks), oracle) : oracle;
    }
    const wantsGpu = name === 'gpu' || (name === 'auto' && this.#repaysGpu(work, pendingSeconds));
    const gpu = wantsGpu ? await this.gpu.get() : undefined;
    if (gpu instanceof TexkilnError) {
      if (name === 'gpu') throw gpu;
    } else if (gpu && (name === 'gpu' || !gpu.adapter.software)) {
      return this.#onGpu(gpu, [...levels, ...blocks]);
    }
    return this.#onCpu([...levels, ...blocks]);
  }

  /** An engine that lasts always gains. A one-shot engine does if `cpu` would take longer than the GPU takes to start. */
  #repaysGpu(work: Work, pendingSeconds: number): boolean {
    if (!this.#oneShot) return true;
    const seconds = Math.max(secondsOf(work, kernelSeconds), pendingSeconds);
    return repaysGpu(seconds, this.#threads, this.gpu.state === 'open');
  }

  #onGpu(gpu: GpuBackend, outputs: Step[]): Backend {
    gpu.prepare(outputs);
    const kernels = this.gpu.forJob();
    return withHostSteps(this.#oneShot ? withRunQueue(kernels, this.#gpuRuns) : kernels, this.#threads);
  }

  #onCpu(outputs: Step[]): Backend {
    this.#cpu ??= new CpuBackend(this.#threads);
    this.#cpu.prepare(outputs);
    return withHostSteps(this.#cpu, this.#threads);
  }

  async close(): Promise<void> {
    await this.gpu.close();
  }
}
