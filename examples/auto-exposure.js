// Adapts exposure to a frame's mean log luminance, on the GPU. Run it with `node examples/auto-exposure.js`.

import { prepareScalar } from 'texkiln/webgpu';
import { device, paint, submitAndRead } from './device.js';

// Half of it is at 8 and half at 0.5, so its geometric mean is 2.
const frame = paint(320, 180, (x) => (x < 160 ? [8, 8, 8, 1] : [0.5, 0.5, 0.5, 1]));
const stops = device.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });

const wgsl = `
@group(1) @binding(0) var frame: texture_2d<f32>;
@group(1) @binding(1) var<storage, read_write> stops: f32;

fn load(texel: vec2u, layer: u32) -> vec4f {
  let luminance = dot(textureLoad(frame, texel, 0).rgb, vec3(0.2126, 0.7152, 0.0722));
  return vec4(log2(max(luminance, 1e-4)));
}

// Each frame goes half of the way to middle grey.
fn finish(layer: u32, mean: vec4f) {
  stops = mix(stops, log2(0.18) - mean.x, 0.5);
}`;
const visibility = GPUShaderStage.COMPUTE;
const bindGroupLayout = device.createBindGroupLayout({
  entries: [
    { binding: 0, visibility, texture: { sampleType: 'unfilterable-float' } },
    { binding: 1, visibility, buffer: { type: 'storage' } },
  ],
});
const bindGroup = device.createBindGroup({
  layout: bindGroupLayout,
  entries: [frame.createView(), { buffer: stops }].map((resource, binding) => ({ binding, resource })),
});
const exposure = await prepareScalar(device, {
  size: [frame.width, frame.height],
  reduction: 'average',
  hooks: { wgsl, bindGroupLayout, bindGroup },
});

for (const number of [1, 2, 3]) {
  const encoder = device.createCommandEncoder();
  exposure.encode(encoder);
  const [value] = await submitAndRead(encoder, stops, 1);
  console.log(`frame ${number}: ${value.toFixed(2)} stops`);
}
exposure.release();
device.destroy();
