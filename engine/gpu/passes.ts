import { HALVING_KERNELS } from '../passes/halve.ts';
import type { Fusion } from '../passes/lower.ts';
import { destinationBytes, TALLY_BYTES, type Band, type Pass } from '../passes/pass.ts';
import type { Pipelines } from './pipelines.ts';
import type { Session, Slice } from './session.ts';

/** Invocations in a workgroup of the general kernels, which stride over their texels. */
const WORKGROUP = 128;
const MAX_WORKGROUPS = 65535;

/** A band of a pass with its buffers, ready to be recorded any number of times. */
export interface Dispatch {
  pipeline: GPUComputePipeline;
  bindGroup: GPUBindGroup;
  workgroups: [x: number, y: number];
  /** Holds the tally, then the band's regions. */
  destination: Slice;
}

/** Without `tiled`, the halving kernels have no barriers, which cost a software adapter many times what they save. */
export function fusionFor({ side }: Pipelines, tiled = true): Fusion {
  return { halvingKernels: HALVING_KERNELS, halvings: tiled ? Math.log2(side) + 2 : 2, tailTexels: 32 * 32 };
}

function stridingWorkgroups(items: number): [number, number] {
  return [Math.min(Math.ceil(items / WORKGROUP), MAX_WORKGROUPS), 1];
}

/** Binds a band to `sources`, which hold the rows that it reads, and to a new destination. */
export async function bindPass(
  session: Session,
  pipelines: Pipelines,
  pass: Pass,
  band: Band,
  sources: Slice[],
): Promise<Dispatch> {
  const pipeline = await pipelines.get(pass.kernel);
  const destination = session.storage(destinationBytes(pass, band));
  const resources = [
    session.words(band.params),
    sources[0],
    destination,
    session.words(pass.table),
    sources[sources.length - 1],
  ];
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  const bindGroup = session.guarded(() =>
    session.device.createBindGroup({ layout: pipelines.layout, entries }),
  );
  const workgroups = band.workgroups ?? stridingWorkgroups(pass.outputs[0].width * band.regions[0].count);
  return { pipeline, bindGroup, workgroups, destination };
}

export function record(compute: GPUComputePassEncoder, { pipeline, bindGroup, workgroups }: Dispatch): void {
  compute.setPipeline(pipeline);
  compute.setBindGroup(0, bindGroup);
  compute.dispatchWorkgroups(...workgroups);
}

/** One submit a dispatch, which keeps each one short of a watchdog's limit. */
export function submit(session: Session, dispatch: Dispatch, poison?: GPUComputePipeline): void {
  const { buffer, size } = dispatch.destination;
  session.submit((encoder) => {
    encoder.clearBuffer(buffer, 0, TALLY_BYTES);
    const compute = encoder.beginComputePass();
    if (poison) record(compute, { ...dispatch, pipeline: poison, workgroups: stridingWorkgroups(size / 16) });
    record(compute, dispatch);
    compute.end();
  });
}
