// A texture's texels as a shader sees them. It takes a render pass, because SwiftShader decodes blocks for no compute pass.

import { globals } from 'webgpu';
import { createImage, levelSize, rowBytes, type Image } from '../../core/texture.ts';

const { GPUBufferUsage: B, GPUTextureUsage: T, GPUMapMode: MapMode } = globals as typeof globalThis;

const READ_TEXELS = `
  @group(0) @binding(0) var source: texture_2d<f32>;
  @vertex fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(4 * f32(corner & 1) - 1, 4 * f32(corner >> 1) - 1, 0, 1);
  }
  @fragment fn read(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return textureLoad(source, vec2u(at.xy), 0);
  }`;

function draw(device: GPUDevice, commands: GPUCommandEncoder, from: GPUTextureView, to: GPUTexture): void {
  const module = device.createShaderModule({ code: READ_TEXELS });
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module },
    fragment: { module, targets: [{ format: to.format }] },
  });
  const pass = commands.beginRenderPass({
    colorAttachments: [{ view: to.createView(), loadOp: 'clear', storeOp: 'store' }],
  });
  const entries = [{ binding: 0, resource: from }];
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.draw(3);
  pass.end();
}

/** One level of one layer, as rgba32float. */
export async function sampledTexels(
  device: GPUDevice,
  texture: GPUTexture,
  level = 0,
  layer = 0,
): Promise<Image> {
  const format = 'rgba32float';
  const image = createImage({ format, ...levelSize(texture, level) });
  const size = [image.width, image.height];
  const bytesPerRow = 256 * Math.ceil(rowBytes(image) / 256);
  device.pushErrorScope('validation');
  const texels = device.createTexture({ format, size, usage: T.RENDER_ATTACHMENT | T.COPY_SRC });
  const buffer = device.createBuffer({ size: bytesPerRow * image.height, usage: B.MAP_READ | B.COPY_DST });
  const commands = device.createCommandEncoder();
  const view = { dimension: '2d', baseMipLevel: level, mipLevelCount: 1, baseArrayLayer: layer } as const;
  draw(device, commands, texture.createView(view), texels);
  commands.copyTextureToBuffer({ texture: texels }, { buffer, bytesPerRow }, size);
  device.queue.submit([commands.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await buffer.mapAsync(MapMode.READ);
  const padded = buffer.getMappedRange();
  for (let y = 0; y < image.height; y++)
    image.data.set(new Uint8Array(padded, y * bytesPerRow, rowBytes(image)), y * rowBytes(image));
  buffer.destroy();
  texels.destroy();
  return image;
}
