// Loads a JPEG, makes its mips, compresses them to BC7 and draws that, in one encoder.
// Run it with `node examples/jpeg-to-bc7.js`.

import { prepareCompress, prepareMips } from 'texkiln/webgpu';
import { device, loadImage, submitAndReadImage } from './device.js';

// WebGPU wants a compressed texture's sides to be multiples of 4.
const { data, width, height } = await loadImage(new URL('waves.jpg', import.meta.url));
const size = [width, height];
const mipLevelCount = 1 + Math.floor(Math.log2(Math.max(width, height)));
const format = 'bc7-rgba-unorm-srgb';

const { RENDER_ATTACHMENT, TEXTURE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
const usage = TEXTURE_BINDING | COPY_DST;
const source = device.createTexture({ size, mipLevelCount, format: 'rgba8unorm-srgb', usage });
const texture = device.createTexture({ size, mipLevelCount, format, usage });
device.queue.writeTexture({ texture: source }, data, { bytesPerRow: 4 * width }, size);

const mips = await prepareMips(device, source);
const bc7 = await prepareCompress(device, { source, format });

const encoder = device.createCommandEncoder();
mips.encode(encoder);
bc7.encode(encoder);
for (const level of bc7.levels)
  encoder.copyBufferToTexture(level.blocks, { texture, mipLevel: level.mipLevel }, level.size);

// In a page, the target would be the canvas.
const target = device.createTexture({ size, format: 'rgba8unorm-srgb', usage: RENDER_ATTACHMENT | COPY_SRC });
const module = device.createShaderModule({
  code: `
    @group(0) @binding(0) var picture: texture_2d<f32>;
    @group(0) @binding(1) var trilinear: sampler;
    @vertex fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
      return vec4(array(vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0))[corner], 0, 1);
    }
    @fragment fn draw(@builtin(position) at: vec4f) -> @location(0) vec4f {
      return textureSample(picture, trilinear, at.xy / vec2f(textureDimensions(picture)));
    }`,
});
const pipeline = device.createRenderPipeline({
  layout: 'auto',
  vertex: { module },
  fragment: { module, targets: [{ format: target.format }] },
});
const sampler = device.createSampler({ magFilter: 'linear', minFilter: 'linear', mipmapFilter: 'linear' });
const entries = [texture.createView(), sampler].map((resource, binding) => ({ binding, resource }));
const pass = encoder.beginRenderPass({
  colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }],
});
pass.setPipeline(pipeline);
pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
pass.draw(3);
pass.end();

const drawn = await submitAndReadImage(encoder, target);
mips.release();
bc7.release();
source.destroy();

const squaredError = drawn.reduce((sum, code, at) => sum + (code - data[at]) ** 2, 0);
const psnr = 10 * Math.log10((255 ** 2 * 3 * width * height) / squaredError);
console.log(`${width}×${height} in ${bc7.levels.length} levels of BC7`);
console.log(`drawn at ${psnr.toFixed(1)} dB from the JPEG`);
device.destroy();
