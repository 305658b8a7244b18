// What the examples share: a device, in a browser or in Node, and ways to make inputs and look at results.

async function dawn() {
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  return create([]);
}

// In Node, Dawn must be held for as long as the device lives.
export const gpu = globalThis.navigator?.gpu ?? (await dawn());
const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error('there is no WebGPU adapter; install a Vulkan driver');
// Only sampling a compressed texture needs a feature.
const requiredFeatures = ['texture-compression-bc'].filter((feature) => adapter.features.has(feature));
export const device = await adapter.requestDevice({ requiredFeatures });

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

/**
 * Submits what `encoder` holds, and returns the bytes of an RGBA8 texture.
 * @param {GPUCommandEncoder} encoder
 * @param {GPUTexture} texture
 */
export async function submitAndReadImage(encoder, texture) {
  const { width, height } = texture;
  const bytesPerRow = 256 * Math.ceil(width / 64);
  const buffer = device.createBuffer({
    size: bytesPerRow * height,
    usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
  });
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const bytes = new Uint8Array(buffer.getMappedRange()).filter((_, at) => at % bytesPerRow < 4 * width);
  buffer.destroy();
  return bytes;
}

/**
 * An image file's size, and its RGBA8 texels as `data`.
 * @param {URL} url
 */
export async function loadImage(url) {
  if (url.protocol === 'file:') {
    const [{ default: sharp }, { fileURLToPath }] = await Promise.all([import('sharp'), import('node:url')]);
    const { data, info } = await sharp(fileURLToPath(url))
      .ensureAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
    return { data, width: info.width, height: info.height };
  }
  const bitmap = await createImageBitmap(await (await fetch(url)).blob());
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
  context.drawImage(bitmap, 0, 0);
  return context.getImageData(0, 0, bitmap.width, bitmap.height);
}
