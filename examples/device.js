// What the examples share: a device, in a browser or in Node, and a way to look at results.

async function dawn() {
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  return create([]);
}

// In Node, Dawn must be held for as long as the device lives.
export const gpu = globalThis.navigator?.gpu ?? (await dawn());
const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error('there is no WebGPU adapter; install a Vulkan driver');
export const device = await adapter.requestDevice();

/** Submits what `encoder` holds, and returns the first floats of `source`: a buffer, or a row of a texture's level. */
export async function submitAndRead(encoder, source, count) {
  const buffer = device.createBuffer({
    size: 4 * count,
    usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
  });
  if (source.texture) encoder.copyTextureToBuffer(source, { buffer }, [count]);
  else encoder.copyBufferToBuffer(source, 0, buffer, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const floats = Array.from(new Float32Array(buffer.getMappedRange()));
  buffer.destroy();
  return floats;
}

/** A float32 texture of one or four channels. */
export function paint(width, height, texelAt) {
  const texels = Array.from({ length: width * height }, (_, at) =>
    texelAt(at % width, Math.floor(at / width)),
  );
  const data = Float32Array.from(texels.flat());
  const texture = device.createTexture({
    size: [width, height],
    format: Array.isArray(texels[0]) ? 'rgba32float' : 'r32float',
    usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
  });
  device.queue.writeTexture({ texture }, data, { bytesPerRow: data.byteLength / height }, [width, height]);
  return texture;
}
