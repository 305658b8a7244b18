import { readFileSync } from 'node:fs';
import type { Image } from '../../core/texture.ts';
import { assertClose } from '../images.ts';
import { BufferUsage, inOneComputePass, readBuffer, type Workload } from './timer.ts';

/** The 16-byte words that lie side by side in one load. */
const RUN = 64;
const WORKGROUP_SIZE = 256;

function foldedByXor(texels: Uint8Array): Uint8Array {
  const run = RUN * 16;
  return new Uint8Array(texels.length / 4).map((_, index) => {
    const first = (index - (index % run)) * 4 + (index % run);
    return texels[first] ^ texels[first + run] ^ texels[first + 2 * run] ^ texels[first + 3 * run];
  });
}

export function streamingFloor(device: GPUDevice, { data }: Image, inputs: number): Workload {
  // It reads four runs at a time, and leaves out the last few KiB of an odd size.
  const texels = data.subarray(0, data.length - (data.length % (4 * RUN * 16)));
  const module = device.createShaderModule({
    code: readFileSync(new URL('floor.wgsl', import.meta.url), 'utf8'),
  });
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module, constants: { RUN, WORKGROUP_SIZE } },
  });
  const slots = Array.from({ length: inputs }, () => {
    const base = device.createBuffer({
      size: texels.length,
      usage: BufferUsage.STORAGE | BufferUsage.COPY_DST,
    });
    const quarter = device.createBuffer({
      size: texels.length / 4,
      usage: BufferUsage.STORAGE | BufferUsage.COPY_SRC,
    });
    device.queue.writeBuffer(base, 0, texels);
    const entries = [base, quarter].map((buffer, binding) => ({ binding, resource: { buffer } }));
    return {
      quarter,
      bindGroup: device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
    };
  });
  const expected = foldedByXor(texels);
  return {
    name: 'floor',
    record: inOneComputePass((pass, input) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, slots[input].bindGroup);
      pass.dispatchWorkgroups(Math.ceil(expected.length / 16 / WORKGROUP_SIZE));
    }),
    check: async (input) =>
      assertClose('the quarter', await readBuffer(device, slots[input].quarter), expected),
  };
}
