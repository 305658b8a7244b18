import { FORMATS } from '../../core/formats.ts';
import type { ResampleStep } from '../../core/steps.ts';
import { formatWords, type KernelName, type Pass } from '../passes/pass.ts';
import { MAX_CHANNELS } from '../passes/resample.ts';
import * as wgsl from './wgsl.ts';

const GENERAL: string[] = [wgsl.texel, wgsl.floatBits, wgsl.buffers];
const HALVE: string[] = [wgsl.texel, wgsl.floatBits, wgsl.halve, wgsl.halveBuffers];

/** The .wgsl files that make up each kernel. */
const PARTS: Record<KernelName | 'poison', string[]> = {
  convert: [...GENERAL, wgsl.values, wgsl.convert],
  resampleUnits: [...GENERAL, wgsl.resample, wgsl.wide, wgsl.srgbUnits, wgsl.resampleUnits],
  resampleFloats: [...GENERAL, wgsl.resample, wgsl.resampleFloats],
  resampleFold: [...GENERAL, wgsl.resample, wgsl.fold, wgsl.resampleFold],
  halveUnorm8: [...HALVE, wgsl.halveUnorm8],
  halveSrgb8: [...HALVE, wgsl.srgbUnits, wgsl.halveSrgb8],
  halveUnits: [...HALVE, wgsl.halveUnits],
  halveFloats: [...HALVE, wgsl.halveFloats],
  halveFold: [...HALVE, wgsl.fold, wgsl.halveFold],
  poison: [wgsl.poison],
};

export const HALVING_KERNELS = (Object.keys(PARTS) as KernelName[]).filter((name) =>
  PARTS[name].includes(wgsl.halve),
);

const COMPUTE_STAGE = 0x4;

/** Parameters, source, destination, table, second source. */
const BINDINGS: GPUBufferBindingType[] = [
  'read-only-storage',
  'read-only-storage',
  'storage',
  'read-only-storage',
  'read-only-storage',
];

/** The general kernels take their format as a parameter. A halving kernel is compiled for one. */
function halvingConstants({ format, alphaWeighted, reduction }: ResampleStep): string {
  const words = formatWords(FORMATS[format]);
  return [
    `const FORMAT = Format(vec4u(${words.slice(0, 4).join()}), vec4u(${words.slice(4, 8).join()}), ${words.slice(8, 11).join()});`,
    `const ALPHA_WEIGHTED = ${alphaWeighted};`,
    `const MAX_CHANNELS = ${MAX_CHANNELS[reduction]}u;`,
  ].join('\n');
}

/** Compiles each kernel once, on first use. All of them share one bind group layout. */
export class Pipelines {
  readonly layout: GPUBindGroupLayout;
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
  }

  forPass({ kernel, outputs: [head] }: Pass): Promise<GPUComputePipeline> {
    if (head.kind !== 'resample' || !HALVING_KERNELS.includes(kernel)) return this.get(kernel);
    return this.get(kernel, halvingConstants(head), { SIDE: this.side });
  }

  get(
    name: keyof typeof PARTS,
    prelude = '',
    constants: Record<string, number> = {},
  ): Promise<GPUComputePipeline> {
    let pipeline = this.#compiled.get(name + prelude);
    if (!pipeline) {
      const code = [prelude, ...PARTS[name]].join('\n');
      pipeline = this.#device.createComputePipelineAsync({
        label: `texkiln ${name}`,
        layout: this.#device.createPipelineLayout({ bindGroupLayouts: [this.layout] }),
        compute: { module: this.#device.createShaderModule({ label: `texkiln ${name}`, code }), constants },
      });
      this.#compiled.set(name + prelude, pipeline);
    }
    return pipeline;
  }
}
