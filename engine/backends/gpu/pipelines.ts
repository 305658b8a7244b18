import type { Kernel } from '../../kernels/shared/pass.ts';
import * as wgsl from '../../kernels/wgsl.generated.ts';

const PARTS = { ...wgsl };

const COMPUTE_STAGE = 0x4;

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
  /** Invocations along each side of a halving workgroup. */
  readonly side: number;
  readonly #device: GPUDevice;
  readonly #compiled = new Map<string, Promise<GPUComputePipeline>>();

  constructor(device: GPUDevice) {
    this.#device = device;
    this.side = device.limits.maxComputeInvocationsPerWorkgroup >= 256 ? 16 : 8;
    this.layout = device.createBindGroupLayout({
      entries: BINDINGS.map((type, binding) => ({ binding, visibility: COMPUTE_STAGE, buffer: { type } })),
    });
    this.scratchLayout = device.createBindGroupLayout({
      entries: [{ binding: 0, visibility: COMPUTE_STAGE, buffer: { type: 'storage' } }],
    });
  }

  get({ name, wgsl: parts, prelude = '', scratch }: Kernel): Promise<GPUComputePipeline> {
    const key = parts.join() + prelude;
    let pipeline = this.#compiled.get(key);
    if (!pipeline) {
      const label = `texkiln ${name}`;
      const code = [prelude, ...parts.map((part) => PARTS[part])].join('\n');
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
}
