import { TexkilnError } from '../../../core/errors.ts';
import { UNIFORM_BYTES } from '../../kernels/shaders.ts';
import { bandStages, striding } from '../../kernels/shared/bands.ts';
import { bandCost, destinationBytes, COUNTS_BYTES, type Band, type Pass } from '../../kernels/shared/pass.ts';
import { NO_BASE, partOf } from './dispatch-base.ts';
import type { Pipelines } from './pipelines.ts';
import type { Work } from './scheduler.ts';
import type { GpuScope, Slice } from './scope.ts';

/** Of a workgroup that poisons a destination. */
const FILL_COST = 32;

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
  cost: number;
  encodes: boolean;
  base: GPUBuffer;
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

function bind({ device }: GpuScope, layout: GPUBindGroupLayout, resources: Slice[]): GPUBindGroup {
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  return device.createBindGroup({ layout, entries });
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
  const stages = bandStages(pass, band);
  const compiled = await scope.unlessAborted(Promise.all(stages.map(({ kernel }) => pipelines.get(kernel))));
  const base = { buffer: pipelines.dispatchBase, offset: 0, size: NO_BASE.byteLength };
  return scope.guarded(() => {
    const destination = scope.storage(destinationBytes(pass, band));
    const table = scope.words(pass.table());
    // The layout is the same for a pass that has no inputs.
    const buffers = [sources[0] ?? table, destination, table, sources.at(-1) ?? table];
    const scratch = stages.some(({ kernel }) => kernel.scratch)
      ? bind(scope, pipelines.scratchLayout, [scope.storage(band.scratchBytes!)])
      : undefined;
    const launches = stages.map((stage, index) => {
      const params = scope.words(stage.params);
      // No pooled buffer is smaller than the uniform.
      const bindGroup = bind(scope, pipelines.layout, [
        params,
        ...buffers,
        { ...params, size: UNIFORM_BYTES },
        base,
      ]);
      return { pipeline: compiled[index], bindGroup, scratch, workgroups: stage.workgroups };
    });
    const encodes = pass.outputs[0].kind === 'encode';
    return { stages: launches, destination, cost: bandCost(pass, band), encodes, base: base.buffer };
  });
}

export function record(compute: GPUComputePassEncoder, { stages }: Pick<Dispatch, 'stages'>): void {
  for (const { pipeline, bindGroup, scratch, workgroups } of stages) {
    compute.setPipeline(pipeline);
    compute.setBindGroup(0, bindGroup);
    if (scratch) compute.setBindGroup(1, scratch);
    compute.dispatchWorkgroups(...workgroups);
  }
}

function countOf({ workgroups: [across, down] }: Pick<Launch, 'workgroups'>): number {
  return across * down;
}

/** The band's stages, to be submitted in order. With `poison`, one before them fills the destination. */
export function workOf(scope: GpuScope, dispatch: Dispatch, poison?: GPUComputePipeline): Work[] {
  const { stages, destination, cost, encodes, base } = dispatch;
  const workgroupCost = cost / stages.reduce((sum, stage) => sum + countOf(stage), 0);
  const fill = poison && { ...stages[0], pipeline: poison, workgroups: striding(destination.size / 16) };
  const setBase = (words: typeof NO_BASE): void => scope.device.queue.writeBuffer(base, 0, words);
  return (fill ? [fill, ...stages] : stages).map((stage, index) => ({
    pipeline: stage.pipeline,
    encodes,
    workgroups: countOf(stage),
    workgroupCost: stage === fill ? FILL_COST : workgroupCost,
    submit(done, most) {
      const part = partOf(stage.workgroups, done, most);
      const whole = countOf(part) === countOf(stage);
      scope.submit((encoder) => {
        if (!whole) setBase(part.base);
        if (index === 0 && done === 0) encoder.clearBuffer(destination.buffer, 0, COUNTS_BYTES);
        const compute = encoder.beginComputePass();
        record(compute, { stages: [{ ...stage, workgroups: part.workgroups }] });
        compute.end();
      });
      if (!whole) setBase(NO_BASE);
      return countOf(part);
    },
  }));
}
