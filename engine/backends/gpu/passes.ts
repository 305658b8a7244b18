import { TexkilnError } from '../../../core/errors.ts';
import { HALVING_KERNELS } from '../../kernels/halve/halve.ts';
import type { Fusion } from '../../kernels/lower.ts';
import { destinationBytes, COUNTS_BYTES, type Band, type Pass } from '../../kernels/shared/pass.ts';
import type { Pipelines } from './pipelines.ts';
import type { Session, Slice } from './session.ts';

/** Invocations in a workgroup of the general kernels, which stride over their texels. */
const WORKGROUP = 128;
const MAX_WORKGROUPS = 65535;
/** A uniform is read sooner than storage, which shows in short dispatches. No pooled buffer is smaller. */
const UNIFORM_BYTES = 1024;

interface Launch {
  pipeline: GPUComputePipeline;
  bindGroup: GPUBindGroup;
  scratch?: GPUBindGroup;
  workgroups: [x: number, y: number];
}

/** A band of a pass with its buffers, ready to be recorded any number of times. */
export interface Dispatch extends Launch {
  /** The band's later stages. */
  later?: Launch[];
  /** Holds the counts, then the band's regions. */
  destination: Slice;
}

/** Without `tiled`, the halving kernels have no barriers, which cost a software adapter many times what they save. */
export function fusionFor({ side }: Pipelines, tiled = true): Fusion {
  return {
    halvingKernels: HALVING_KERNELS,
    halvings: tiled ? Math.log2(side) + 2 : 2,
    tailTexels: 4 * WORKGROUP,
    oddSide: tiled ? side : undefined,
  };
}

function stridingWorkgroups(items: number): [number, number] {
  return [Math.min(Math.ceil(items / WORKGROUP), MAX_WORKGROUPS), 1];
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

function bind(session: Session, layout: GPUBindGroupLayout, resources: Slice[]): GPUBindGroup {
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  return session.guarded(() => session.device.createBindGroup({ layout, entries }));
}

/** Binds a band to `sources`, which hold the rows that it reads, and to a new destination. */
export async function bindPass(
  session: Session,
  pipelines: Pipelines,
  pass: Pass,
  band: Band,
  sources: Slice[],
): Promise<Dispatch> {
  checkBindings(session.device, sources);
  const workgroups = band.workgroups ?? stridingWorkgroups(pass.outputs[0].width * band.regions[0].count);
  const stages = [{ kernel: pass.kernel, params: band.params, workgroups }, ...(band.laterStages ?? [])];
  const compiled = await Promise.all(stages.map(({ kernel }) => pipelines.get(kernel)));
  const destination = session.storage(destinationBytes(pass, band));
  const buffers = [sources[0], destination, session.words(pass.table), sources[sources.length - 1]];
  const scratch = stages.some(({ kernel }) => kernel.scratch)
    ? bind(session, pipelines.scratchLayout, [session.storage(band.scratchBytes!)])
    : undefined;
  const [first, ...later] = stages.map((stage, index) => {
    const params = session.words(stage.params);
    const bindGroup = bind(session, pipelines.layout, [
      params,
      ...buffers,
      { ...params, size: UNIFORM_BYTES },
    ]);
    return { pipeline: compiled[index], bindGroup, scratch, workgroups: stage.workgroups };
  });
  return { ...first, destination, later };
}

/** Records a dispatch with its later stages. */
export function record(compute: GPUComputePassEncoder, dispatch: Launch & Pick<Dispatch, 'later'>): void {
  for (const { pipeline, bindGroup, scratch, workgroups } of [dispatch, ...(dispatch.later ?? [])]) {
    compute.setPipeline(pipeline);
    compute.setBindGroup(0, bindGroup);
    if (scratch) compute.setBindGroup(1, scratch);
    compute.dispatchWorkgroups(...workgroups);
  }
}

/** One submit a stage, which keeps each one short of a watchdog's limit. */
export function submit(session: Session, dispatch: Dispatch, poison?: GPUComputePipeline): void {
  const { destination, later = [], ...first } = dispatch;
  session.submit((encoder) => {
    encoder.clearBuffer(destination.buffer, 0, COUNTS_BYTES);
    const compute = encoder.beginComputePass();
    if (poison)
      record(compute, { ...first, pipeline: poison, workgroups: stridingWorkgroups(destination.size / 16) });
    record(compute, first);
    compute.end();
  });
  for (const stage of later) {
    session.submit((encoder) => {
      const compute = encoder.beginComputePass();
      record(compute, stage);
      compute.end();
    });
  }
}
