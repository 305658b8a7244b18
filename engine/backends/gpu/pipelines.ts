import { shaderCode } from '../../kernels/shaders.ts';
import type { Kernel } from '../../kernels/shared/pass.ts';
import { BUFFER_USAGE, COMPUTE_STAGE } from '../../kernels/shared/webgpu-flags.ts';
import { NO_BASE, withDispatchBase } from './dispatch-base.ts';

/** Parameters, source, destination, table, second source, the first parameters again as a uniform, and the dispatch base. */
const BINDINGS: GPUBufferBindingType[] = [
  'read-only-storage',
  'read-only-storage',
  'storage',
  'read-only-storage',
  'read-only-storage',
  'uniform',
  'uniform',
];

/** Compiles each kernel once, on first use. All of them share one bind group layout. */
export class Pipelines {
  readonly layout: GPUBindGroupLayout;
  /** The second group of a kernel that has scratch storage. */
  readonly scratchLayout: GPUBindGroupLayout;
  /** Every bind group holds it. */
  readonly dispatchBase: GPUBuffer;
  readonly #device: GPUDevice;
  readonly #compiled = new Map<string, Promise<GPUComputePipeline>>();

  constructor(device: GPUDevice) {
    this.#device = device;
    this.dispatchBase = device.createBuffer({
      label: 'texkiln dispatch base',
      size: NO_BASE.byteLength,
      usage: BUFFER_USAGE.UNIFORM | BUFFER_USAGE.COPY_DST,
    });
    this.layout = device.createBindGroupLayout({
      entries: BINDINGS.map((type, binding) => ({ binding, visibility: COMPUTE_STAGE, buffer: { type } })),
    });
    this.scratchLayout = device.createBindGroupLayout({
      entries: [{ binding: 0, visibility: COMPUTE_STAGE, buffer: { type: 'storage' } }],
    });
  }

  get(kernel: Kernel): Promise<GPUComputePipeline> {
    const { name, wgsl, prelude = '', scratch } = kernel;
    const key = wgsl.join() + prelude;
    let pipeline = this.#compiled.get(key);
    if (!pipeline) {
      const label = `texkiln ${name}`;
      const code = withDispatchBase(shaderCode(kernel));
      const bindGroupLayouts = scratch ? [this.layout, this.scratchLayout] : [this.layout];
      pipeline = this.#device.createComputePipelineAsync({
        label,
        layout: this.#device.createPipelineLayout({ bindGroupLayouts }),
        compute: { module: this.#device.createShaderModule({ label, code }) },
      });
      this.#compiled.set(key, pipeline);
      // A driver may fail for want of memory, so the next job tries again.
      pipeline.catch(() => this.#compiled.delete(key));
    }
    return pipeline;
  }

  /** Compiles without waiting. Whoever gets the kernel meets any failure. */
  start(kernels: Kernel[]): void {
    for (const kernel of kernels) void this.get(kernel);
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.#compiled.values());
  }
}
