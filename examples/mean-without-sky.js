// The mean light of each 16×16 block, without the sky. Run it with `node examples/mean-without-sky.js`.

import { prepareTiles } from 'texkiln/webgpu';
import { device, paint, submitAndRead } from './device.js';

// A bright sky fills the first block and half of the second.
const light = paint(48, 16, (x) => (x < 24 ? [50, 70, 90, 1] : [0.5, 0.25, 0.125, 1]));
const depth = paint(48, 16, (x) => (x < 24 ? 1 : 0.5));
const means = device.createBuffer({ size: 3 * 16, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });

const wgsl = `
@group(1) @binding(0) var light: texture_2d<f32>;
@group(1) @binding(1) var depth: texture_2d<f32>;

fn load(texel: vec2u, layer: u32) -> vec4f {
  return vec4(textureLoad(light, texel, 0).rgb, f32(textureLoad(depth, texel, 0).r < 1));
}`;
const texture = { sampleType: 'unfilterable-float' };
const bindGroupLayout = device.createBindGroupLayout({
  entries: [0, 1].map((binding) => ({ binding, visibility: GPUShaderStage.COMPUTE, texture })),
});
const bindGroup = device.createBindGroup({
  layout: bindGroupLayout,
  entries: [light, depth].map((source, binding) => ({ binding, resource: source.createView() })),
});
const tiles = await prepareTiles(device, {
  size: [light.width, light.height],
  blocks: [16],
  reduction: ['weighted', 'weighted', 'weighted', 'weight'],
  hooks: { wgsl, bindGroupLayout, bindGroup },
  output: means,
});

const encoder = device.createCommandEncoder();
const pass = encoder.beginComputePass();
tiles.encodePass(pass);
pass.end();

const values = await submitAndRead(encoder, means, 12);
for (const block of [0, 1, 2]) {
  const [red, green, blue, count] = values.slice(4 * block);
  console.log(
    `block ${block}: ${[red, green, blue].map((mean) => mean.toFixed(3)).join(' ')} from ${count} texels`,
  );
}
tiles.release();
device.destroy();
