import { TexkilnError } from '../../../core/errors.ts';
import { UNIFORM_BYTES } from '../../kernels/shaders.ts';
import { stagesOf, striding } from '../../kernels/shared/bands.ts';
import { destinationBytes, COUNTS_BYTES, type Band, type Pass } from '../../kernels/shared/pass.ts';
import type { Pipelines } from './pipelines.ts';
import type { GpuScope, Slice } from './scope.ts';

interface Launch {
  pipeline: GPUComputePipeline;
  bindGroup: GPUBindGroup;
  scratch?: GPUBindGroup;
  workgroups: [x: number, y: number];
}

/** A band of a pass with its buffers, ready to be recorded any number of times. */
export interface Dispatch {
  stages: Launch[];
  /** Holds the counts, then the band's regions. */
  destination: Slice;
}

/** Bands leave room for the rows around them, but a very tall filter on a very wide image can need more. */
function checkBindings({ limits }: GPUDevice, sources: Slice[]): void {
  const size = Math.max(...sources.map((source) => source.size));
  if (size <= limits.maxStorageBufferBindingSize) return;
  throw new TexkilnError(
    'over-limit',
    `the rows that one band reads take ${size} bytes, and this GPU binds at most ${limits.maxStorageBufferBindingSize}; ` +
      'use a kernel with fewer rows, a narrower image or another GPU',
  );
}

function bind(scope: GpuScope, layout: GPUBindGroupLayout, resources: Slice[]): GPUBindGroup {
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  return scope.guarded(() => scope.device.createBindGroup({ layout, entries }));
}

/** Binds a band to `sources`, which hold the rows that it reads, and to a new destination. */
export async function bindPass(
  scope: GpuScope,
  pipelines: Pipelines,
  pass: Pass,
  band: Band,
  sources: Slice[],
): Promise<Dispatch> {
  checkBindings(scope.device, sources);
  const stages = stagesOf(pass, band);
  const compiled = await Promise.all(stages.map(({ kernel }) => pipelines.get(kernel)));
  const destination = scope.storage(destinationBytes(pass, band));
  const buffers = [sources[0], destination, scope.words(pass.table()), sources[sources.length - 1]];
  const scratch = stages.some(({ kernel }) => kernel.scratch)
    ? bind(scope, pipelines.scratchLayout, [scope.storage(band.scratchBytes!)])
    : undefined;
  const launches = stages.map((stage, index) => {
    const params = scope.words(stage.params);
    // No pooled buffer is smaller than the uniform.
    const bindGroup = bind(scope, pipelines.layout, [params, ...buffers, { ...params, size: UNIFORM_BYTES }]);
    return { pipeline: compiled[index], bindGroup, scratch, workgroups: stage.workgroups };
  });
  return { stages: launches, destination };
}

export function record(compute: GPUComputePassEncoder, { stages }: Pick<Dispatch, 'stages'>): void {
  for (const { pipeline, bindGroup, scratch, workgroups } of stages) {
    compute.setPipeline(pipeline);
    compute.setBindGroup(0, bindGroup);
    if (scratch) compute.setBindGroup(1, scratch);
    compute.dispatchWorkgroups(...workgroups);
  }
}

/** One submit a stage, which keeps each one short of a watchdog's limit. */
export function submit(
  scope: GpuScope,
  { stages, destination }: Dispatch,
  poison?: GPUComputePipeline,
): void {
  const fill = poison && { ...stages[0], pipeline: poison, workgroups: striding(destination.size / 16) };
  for (const [index, stage] of (fill ? [fill, ...stages] : stages).entries()) {
    scope.submit((encoder) => {
      if (index === 0) encoder.clearBuffer(destination.buffer, 0, COUNTS_BYTES);
      const compute = encoder.beginComputePass();
      record(compute, { stages: [stage] });
      compute.end();
    });
  }
}
