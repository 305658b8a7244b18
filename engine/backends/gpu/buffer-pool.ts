import { BUFFER_USAGE } from '../../kernels/shared/webgpu-flags.ts';

const { MAP_READ, MAP_WRITE, COPY_SRC, COPY_DST, UNIFORM, STORAGE } = BUFFER_USAGE;

const USAGES = {
  storage: STORAGE | COPY_SRC | COPY_DST,
  words: STORAGE | UNIFORM | COPY_DST,
  upload: MAP_WRITE | COPY_SRC,
  readback: MAP_READ | COPY_DST,
};

/** Sizes come in four steps to each doubling, so that jobs of similar sizes share buffers. */
function sizeClass(bytes: number): number {
  const step = Math.max(4096, 2 ** (Math.floor(Math.log2(bytes)) - 2));
  return Math.ceil(bytes / step) * step;
}

let sharers = 1;

/** Divides the budget of every later pool: one process cannot free the idle buffers of another. */
export function shareGpuAmong(processes: number): void {
  sharers = processes;
}

/** Keeps idle buffers up to a byte budget: a new buffer costs several times the transfer that it serves. */
export class BufferPool {
  readonly #device: GPUDevice;
  readonly #budget: number;
  /** The longest idle first. */
  readonly #idle: GPUBuffer[] = [];
  #idleBytes = 0;

  constructor(device: GPUDevice, budget: number) {
    this.#device = device;
    this.#budget = budget / sharers;
  }

  /** A buffer of at least `bytes` bytes, holding whatever it last held. */
  take(kind: keyof typeof USAGES, bytes: number): GPUBuffer {
    const usage = USAGES[kind];
    const size = Math.min(sizeClass(bytes), this.#device.limits.maxBufferSize);
    // The longest idle is the likeliest to be done with its last work.
    const index = this.#idle.findIndex((buffer) => buffer.usage === usage && buffer.size === size);
    if (index < 0) return this.#device.createBuffer({ label: `texkiln ${kind}`, size, usage });
    this.#idleBytes -= size;
    return this.#idle.splice(index, 1)[0];
  }

  /** The work that uses the buffer must have been submitted. It need not have finished. */
  giveBack(buffer: GPUBuffer): void {
    this.#idle.push(buffer);
    this.#idleBytes += buffer.size;
    this.#shrinkTo(this.#budget);
  }

  clear(): void {
    this.#shrinkTo(0);
  }

  #shrinkTo(bytes: number): void {
    while (this.#idleBytes > bytes) {
      const oldest = this.#idle.shift()!;
      this.#idleBytes -= oldest.size;
      oldest.destroy();
    }
  }
}
