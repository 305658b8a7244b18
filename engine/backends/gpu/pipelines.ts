import { shaderCode } from '../../kernels/shaders.ts';
import type { Kernel } from '../../kernels/shared/pass.ts';
import { COMPUTE_STAGE } from '../../kernels/shared/webgpu-flags.ts';

/** Parameters, source, destination, table, second source, and the first parameters again as a uniform. */
const BINDINGS: GPUBufferBindingType[] = [
  'read-only-storage',
  'read-only-storage',
  'storage',
  'read-only-storage',
  'read-only-storage',
  'uniform',
];

/** Compiles each kernel once, on first use. All of them share one bind group layout. */
export class Pipelines {
  readonly layout: GPUBindGroupLayout;
  /** The second group of a kernel that has scratch storage. */
  readonly scratchLayout: GPUBindGroupLayout;
  readonly #device: GPUDevice;
  readonly #compiled = new Map<string, Promise<GPUComputePipeline>>();

  constructor(device: GPUDevice) {
    this.#device = device;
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
      const code = shaderCode(kernel);
      const bindGroupLayouts = scratch ? [this.layout, this.scratchLayout] : [this.layout];
      pipeline = this.#device.createComputePipelineAsync({
        label,
        layout: this.#device.createPipelineLayout({ bindGroupLayouts }),
        compute: { module: this.#device.createShaderModule({ label, code }) },
      });
      this.#compiled.set(key, pipeline);
    }
    return pipeline;
  }

  /** Compiles without waiting. A failure is reported to whoever gets the kernel. */
  start(kernels: Kernel[]): void {
    for (const kernel of kernels) this.get(kernel).catch(() => undefined);
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.#compiled.values());
  }
}
