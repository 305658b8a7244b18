// The usual ways to make mips in WebGPU. Both work on textures, and neither weights by alpha.

import { readFileSync } from 'node:fs';
import { globals } from 'webgpu';
import { maxMipLevelCount, WebGPUSinglePassDownsampler } from 'webgpu-spd';
import type { Image } from '../../core/texture.ts';
import { assertClose } from '../images.ts';
import { inOneComputePass, readBack, TextureUsage, type Workload } from './timer.ts';

// webgpu-spd expects a browser's globals.
Object.assign(globalThis, globals);

export interface PeerJob {
  source: Image;
  format: GPUTextureFormat;
  inputs: number;
  /** The right levels for this peer's rule at odd sizes, level 0 first. */
  expected: Image[];
}

function upload(device: GPUDevice, { source, format, inputs }: PeerJob, usage: number): GPUTexture[] {
  const { width, height, data: texels } = source;
  return Array.from({ length: inputs }, () => {
    const texture = device.createTexture({
      size: [width, height],
      format,
      mipLevelCount: maxMipLevelCount(width, height),
      usage: usage | TextureUsage.TEXTURE_BINDING | TextureUsage.COPY_SRC | TextureUsage.COPY_DST,
    });
    device.queue.writeTexture({ texture }, texels, { bytesPerRow: width * 4 }, [width, height]);
    return texture;
  });
}

/** The device rounds in its own way, which may add a code at each level. */
async function checkLevels(device: GPUDevice, texture: GPUTexture, expected: Image[]): Promise<void> {
  for (let mipLevel = 1; mipLevel < expected.length; mipLevel++) {
    const { width, height, data: texels } = expected[mipLevel];
    const bytesPerRow = Math.ceil(width / 64) * 256;
    const padded = await readBack(device, bytesPerRow * height, (encoder, buffer) =>
      encoder.copyTextureToBuffer({ texture, mipLevel }, { buffer, bytesPerRow }, [width, height]),
    );
    const rows = Array.from({ length: height }, (_, y) =>
      padded.subarray(y * bytesPerRow, y * bytesPerRow + width * 4),
    );
    // A peer may round each level its own way, and hardware decodes and filters sRGB in few bits.
    const codesPerLevel = texture.format.endsWith('srgb') ? 2 : 1;
    assertClose(`level ${mipLevel}`, Buffer.concat(rows), texels, codesPerLevel * mipLevel);
  }
}

export function renderPasses(device: GPUDevice, job: PeerJob): Workload {
  const module = device.createShaderModule({
    code: readFileSync(new URL('render-pass.wgsl', import.meta.url), 'utf8'),
  });
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module },
    fragment: { module, targets: [{ format: job.format }] },
  });
  const sampler = device.createSampler({ minFilter: 'linear', magFilter: 'linear' });
  const textures = upload(device, job, TextureUsage.RENDER_ATTACHMENT);
  const chains = textures.map((texture) => {
    const views = job.expected.map((_, baseMipLevel) =>
      texture.createView({ baseMipLevel, mipLevelCount: 1 }),
    );
    return views.slice(1).map((view, previous) => {
      const entries = [views[previous], sampler].map((resource, binding) => ({ binding, resource }));
      return { view, bindGroup: device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }) };
    });
  });
  return {
    name: 'render passes',
    record(encoder, inputs, { querySet, beginningOfPassWriteIndex, endOfPassWriteIndex }) {
      const steps = inputs.flatMap((input) => chains[input]);
      const timestamps = new Map<number, GPURenderPassTimestampWrites>([
        [0, { querySet, beginningOfPassWriteIndex }],
        [steps.length - 1, { querySet, endOfPassWriteIndex }],
      ]);
      for (const [index, { view, bindGroup }] of steps.entries()) {
        const pass = encoder.beginRenderPass({
          colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }],
          timestampWrites: timestamps.get(index),
        });
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, bindGroup);
        pass.draw(3);
        pass.end();
      }
    },
    check: (input) => checkLevels(device, textures[input], job.expected),
  };
}

export function singlePassDownsampler(device: GPUDevice, job: PeerJob): Workload {
  const downsampler = new WebGPUSinglePassDownsampler();
  const textures = upload(device, job, TextureUsage.STORAGE_BINDING);
  const passes = textures.map((texture) => downsampler.preparePass(device, texture));
  return {
    name: 'webgpu-spd',
    record: inOneComputePass((pass, input) => passes[input]?.encode(pass)),
    check: (input) => checkLevels(device, textures[input], job.expected),
  };
}
