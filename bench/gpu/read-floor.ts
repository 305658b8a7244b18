import { readFileSync } from 'node:fs';
import type { Image } from '../../core/texture.ts';
import { BufferUsage, inOneComputePass, readBuffer, type Workload } from './timer.ts';

/** 16-byte loads an invocation. An image must hold a whole number of workgroups' loads. */
const READS = 16;
const WORKGROUP_SIZE = 256;

function xorOf({ buffer, byteOffset, length }: Uint8Array): number {
  return new Int32Array(buffer, byteOffset, length / 4).reduce((a, b) => a ^ b);
}

export function readOnlyFloor(device: GPUDevice, { data }: Image, inputs: number): Workload {
  const code = readFileSync(new URL('read-floor.wgsl', import.meta.url), 'utf8');
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }), constants: { READS, WORKGROUP_SIZE } },
  });
  const invocations = data.length / 16 / READS;
  const slots = Array.from({ length: inputs }, () => {
    const image = device.createBuffer({
      size: data.length,
      usage: BufferUsage.STORAGE | BufferUsage.COPY_DST,
    });
    const folds = device.createBuffer({
      size: 4 * invocations,
      usage: BufferUsage.STORAGE | BufferUsage.COPY_SRC,
    });
    device.queue.writeBuffer(image, 0, data);
    const entries = [image, folds].map((buffer, binding) => ({ binding, resource: { buffer } }));
    return { folds, bindGroup: device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }) };
  });
  return {
    name: 'floor',
    record: inOneComputePass((pass, input) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, slots[input].bindGroup);
      pass.dispatchWorkgroups(invocations / WORKGROUP_SIZE);
    }),
    async check(input) {
      if (xorOf(await readBuffer(device, slots[input].folds)) !== xorOf(data))
        throw new Error('the floor did not read every word once');
    },
  };
}
