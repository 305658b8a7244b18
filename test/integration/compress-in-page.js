// Runs in the browser, for examples.test.ts.

import { prepareCompress, prepareMips } from 'texkiln/webgpu';
import { device } from '../../examples/device.js';

const BLOCK_BYTES = 16;

/** The blocks of each level of an sRGB image's chain. */
export async function compress({ width, height, data }, format) {
  const source = device.createTexture({
    size: [width, height],
    mipLevelCount: 1 + Math.floor(Math.log2(Math.max(width, height))),
    format: 'rgba8unorm-srgb',
    usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
  });
  device.queue.writeTexture({ texture: source }, Uint8Array.from(data), { bytesPerRow: 4 * width }, [
    width,
    height,
  ]);
  const [mips, compression] = [
    await prepareMips(device, source),
    await prepareCompress(device, { source, format }),
  ];

  const encoder = device.createCommandEncoder();
  mips.encode(encoder);
  compression.encode(encoder);
  const blockSide = format.includes('6x6') ? 6 : 4;
  const copies = compression.levels.map(({ blocks, size }) => {
    const rowBytes = (size[0] / blockSide) * BLOCK_BYTES;
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const copy = device.createBuffer({ size: rowBytes * blocks.rowsPerImage, usage });
    for (let row = 0; row < blocks.rowsPerImage; row++)
      encoder.copyBufferToBuffer(
        blocks.buffer,
        blocks.offset + row * blocks.bytesPerRow,
        copy,
        row * rowBytes,
        rowBytes,
      );
    return copy;
  });
  device.queue.submit([encoder.finish()]);
  await Promise.all(copies.map((copy) => copy.mapAsync(GPUMapMode.READ)));
  return copies.map((copy) => [...new Uint8Array(copy.getMappedRange())]);
}
