import { TexkilnError } from '../core/errors.ts';
import type { BackendName } from '../core/operations/shared-options.ts';
import type { Backend } from './backend.ts';
import { CpuBackend } from './cpu/cpu-backend.ts';
import type { GpuBackend } from './gpu/gpu-backend.ts';
import { referenceBackend } from './oracle-threads.ts';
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

  /** `texels` is the size of the job's largest image. */
  async choose(name: BackendName | 'auto', texels: number): Promise<Backend> {
    if (name === 'reference') return referenceBackend(this.#threads);
    if (name === 'gpu' || (name === 'auto' && !this.#oneShot)) {
      const gpu = await this.gpu();
      if (gpu instanceof TexkilnError) {
        if (name === 'gpu') throw gpu;
      } else if (name === 'gpu' || !gpu.adapter.software) {
        return gpu;
      }
    }
    // Its threads are its own, so that a long check by the oracle holds up no kernel.
    this.#cpu ??= new CpuBackend(this.#threads.size);
    this.#cpu.prepare(texels);
    return this.#cpu;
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
