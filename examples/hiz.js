// Renders depth and makes its Hi-Z pyramid, in one encoder. Run it with `node examples/hiz.js`.

import { prepareHiz } from 'texkiln/webgpu';
import { device, submitAndRead } from './device.js';

const { RENDER_ATTACHMENT, TEXTURE_BINDING, STORAGE_BINDING, COPY_SRC } = GPUTextureUsage;
const depth = device.createTexture({
  size: [321, 181],
  format: 'depth32float',
  usage: RENDER_ATTACHMENT | TEXTURE_BINDING,
});
const pyramid = device.createTexture({
  size: [256, 128],
  mipLevelCount: 9,
  format: 'r32float',
  usage: TEXTURE_BINDING | STORAGE_BINDING | COPY_SRC,
});
const hiz = await prepareHiz(device, { source: depth, output: pyramid, reduction: 'max' });

// A wall at depth 0.25, over the left 60% of the screen.
const code = `@vertex fn main(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4(array(vec2(0.2, -9.0), vec2(0.2, 9.0), vec2(-9.0, 0.0))[corner], 0.25, 1);
}`;
const wall = device.createRenderPipeline({
  layout: 'auto',
  vertex: { module: device.createShaderModule({ code }) },
  depthStencil: { format: depth.format, depthWriteEnabled: true, depthCompare: 'less' },
});

const encoder = device.createCommandEncoder();
const pass = encoder.beginRenderPass({
  colorAttachments: [],
  depthStencilAttachment: {
    view: depth.createView(),
    depthClearValue: 1,
    depthLoadOp: 'clear',
    depthStoreOp: 'store',
  },
});
pass.setPipeline(wall);
pass.draw(3);
pass.end();
hiz.encode(encoder);

const quarters = await submitAndRead(encoder, { texture: pyramid, mipLevel: 6 }, 4);
console.log(`farthest depth in each quarter, from the left: ${quarters.join(' ')}`);
hiz.release();
device.destroy();
