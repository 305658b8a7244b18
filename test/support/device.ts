// A caller's own device, and its textures and buffers.

import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { globals } from 'webgpu';
import { FORMATS } from '../../core/formats.ts';
import { fullChainLength, levelSize } from '../../core/texture.ts';
import { openAdapter } from '../../engine/backends/gpu/dawn.ts';

export const { GPUTextureUsage: T, GPUBufferUsage: B } = globals as any;
/** Unit, strips, odd and prime, partial workgroups, and several dispatches. */
// prettier-ignore
export const SHAPES = [[1, 1], [1, 128], [128, 1], [128, 8], [31, 31], [67, 45], [192, 108], [255, 257], [96, 4096], [256, 256]];
export const POISON = 0x5a;
export const FEATURE_LEVELS = ['core', 'compatibility'] as const;

/** The same device, describing itself in another way. */
export function withProperties(device, properties) {
  const own = (name) => (typeof device[name] === 'function' ? device[name].bind(device) : device[name]);
  return new Proxy({}, { get: (_, name) => properties[name] ?? own(name) });
}

/** A device for the tests of one file, at default limits. A test fails on any validation error. */
export function useDevice(featureLevel, descriptorOf = (_adapter) => ({})) {
  let device: GPUDevice;
  beforeAll(async () => {
    const { adapter } = await openAdapter({ featureLevel });
    device = await adapter.requestDevice(descriptorOf(adapter));
  });
  beforeEach(() => device.pushErrorScope('validation'));
  afterEach(async () => expect((await device.popErrorScope())?.message).toBeUndefined());
  afterAll(async () => {
    device.destroy();
    await device.lost;
  });

  function submit(record) {
    const encoder = device.createCommandEncoder();
    record(encoder);
    device.queue.submit([encoder.finish()]);
  }

  async function download(size, copy) {
    const buffer = device.createBuffer({ size, usage: B.MAP_READ | B.COPY_DST });
    submit((encoder) => copy(encoder, buffer));
    await buffer.mapAsync(1);
    const bytes = new Uint8Array(buffer.getMappedRange().slice(0));
    buffer.destroy();
    return bytes;
  }

  return {
    get device() {
      return device;
    },
    /** The device as a GPU would be treated, which a software adapter is not. */
    get asHardware() {
      return withProperties(device, { adapterInfo: { isFallbackAdapter: false } });
    },
    submit,
    run(work) {
      submit((encoder) => work.encode(encoder));
      work.release();
    },
    /** Level 0 holds `data`, layer after layer. Everything else is poisoned. */
    texture({ format, width, height, data }, { layers = 1, usage = 0, ...rest } = {}) {
      const texture = device.createTexture({
        format,
        size: [width, height / layers, layers],
        mipLevelCount: fullChainLength({ width, height: height / layers }),
        usage: usage | T.COPY_SRC | T.COPY_DST,
        ...rest,
      });
      for (let mipLevel = 0; mipLevel < texture.mipLevelCount; mipLevel++) {
        const size = levelSize(texture, mipLevel);
        const layout = { bytesPerRow: size.width * FORMATS[format].bytes, rowsPerImage: size.height };
        const bytes =
          (mipLevel === 0 && data) || new Uint8Array(layout.bytesPerRow * size.height * layers).fill(POISON);
        device.queue.writeTexture({ texture, mipLevel }, bytes, layout, [size.width, size.height, layers]);
      }
      return texture;
    },
    /** Each level, its layers tightly packed. */
    async levels(texture) {
      const levels = [];
      for (let mipLevel = 0; mipLevel < texture.mipLevelCount; mipLevel++) {
        const { width, height } = levelSize(texture, mipLevel);
        const [row, layers] = [width * FORMATS[texture.format].bytes, texture.depthOrArrayLayers];
        const bytesPerRow = Math.ceil(row / 256) * 256;
        const padded = await download(bytesPerRow * height * layers, (encoder, buffer) =>
          encoder.copyTextureToBuffer({ texture, mipLevel }, { buffer, bytesPerRow, rowsPerImage: height }, [
            width,
            height,
            layers,
          ]),
        );
        levels.push(
          Buffer.concat(
            Array.from({ length: height * layers }, (_, y) =>
              padded.subarray(y * bytesPerRow, y * bytesPerRow + row),
            ),
          ),
        );
      }
      return levels;
    },
    /** These values, or as many poisoned bytes. */
    buffer(content) {
      const data = typeof content === 'number' ? new Uint8Array(content).fill(POISON) : content;
      const buffer = device.createBuffer({
        size: data.byteLength,
        usage: B.STORAGE | B.COPY_SRC | B.COPY_DST,
      });
      device.queue.writeBuffer(buffer, 0, data);
      return buffer;
    },
    /** Hooks whose group has these storage buffers. */
    hooks(wgsl, ...buffers) {
      const entries = buffers.map((_, binding) => ({ binding, visibility: 4, buffer: { type: 'storage' } }));
      const bindGroupLayout = device.createBindGroupLayout({ entries });
      const bindGroup = device.createBindGroup({
        layout: bindGroupLayout,
        entries: buffers.map((buffer, binding) => ({ binding, resource: { buffer } })),
      });
      return { wgsl, bindGroupLayout, bindGroup };
    },
    async floats(source) {
      const bytes = await download(source.size, (encoder, buffer) =>
        encoder.copyBufferToBuffer(source, 0, buffer, 0, source.size),
      );
      return new Float32Array(bytes.buffer);
    },
  };
}

/** The levels of a job on a raw image, once the oracle has passed them. */
export async function serviceLevels(service, job, { format, width, height, data }, layers = 1) {
  const raw = { rawFormat: format, rawWidth: width, rawHeight: height / layers, rawLayers: layers };
  const result = await service.run({ container: 'raw', verify: true, backend: 'cpu', ...raw, ...job }, [
    data,
  ]);
  const bytes = result.bytes();
  return result.report.levels.map(({ offset, byteLength }) => bytes.subarray(offset, offset + byteLength));
}

export function expectSameLevels(actual, expected, label = '', from = 0) {
  expect(actual.length, label).toBe(expected.length);
  const differing = actual.findIndex((level, at) => at >= from && Buffer.compare(level, expected[at]) !== 0);
  expect(differing, `${label}: the first level that differs`).toBe(-1);
}
