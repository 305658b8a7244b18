// Decoders for compressed levels that share no code with our build of the encoder.

import { execFileSync } from 'node:child_process';
import sharp from 'sharp';
import { afterAll, beforeAll } from 'vitest';
import { FORMATS } from '../../core/formats.ts';
import { openAdapter } from '../../engine/backends/gpu/dawn.ts';
import { KTX } from './ktx.ts';

// A render pass, because SwiftShader decodes blocks for no compute pass.
const READ_TEXELS = `
  @group(0) @binding(0) var blocks: texture_2d<f32>;
  @vertex fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(4 * f32(corner & 1) - 1, 4 * f32(corner >> 1) - 1, 0, 1);
  }
  @fragment fn read(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return textureLoad(blocks, vec2u(at.xy), 0);
  }`;

/** A level of a UASTC file as RGBA8, by Khronos's `ktx`. */
export function transcodedByKtx(file: Uint8Array, level = 0, flags: string[] = []): Uint8Array {
  const args = ['extract', '--transcode', 'rgba8', '--raw', '--level', `${level}`, ...flags, '-', '-'];
  return execFileSync(KTX, args, { input: file, maxBuffer: 2 ** 30, stdio: 'pipe' });
}

/**
 * A level of an ASTC file as RGBA8, by Arm's decoder in `ktx`. ASTC interpolates to 16 bits, and its 8-bit result is
 * the top byte. A sampler may return all 16 as a float, which rounds to a neighbouring code for a quarter of them.
 */
export function decodedAstc(file: Uint8Array, level: number): Promise<Uint8Array> {
  const png = execFileSync(KTX, ['extract', '--level', `${level}`, '-', '-'], { input: file, stdio: 'pipe' });
  return sharp(png, { ignoreIcc: true }).toColorspace('srgb').ensureAlpha().raw().toBuffer();
}

function srgbCode(linear) {
  return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
}

/** Reads blocks as a texture of a WebGPU format on Dawn. `sample` gives RGBA values, and `read` codes from 0 to 255. */
export function useTextureRead() {
  let device: GPUDevice;
  let pipeline: GPURenderPipeline;
  beforeAll(async () => {
    const { adapter } = await openAdapter();
    const wanted = [
      'texture-compression-bc',
      'texture-compression-etc2',
      'texture-compression-astc',
    ] as const;
    device = await adapter.requestDevice({
      requiredFeatures: wanted.filter((feature) => adapter.features.has(feature)),
    });
    const module = device.createShaderModule({ code: READ_TEXELS });
    pipeline = await device.createRenderPipelineAsync({
      layout: 'auto',
      vertex: { module },
      fragment: { module, targets: [{ format: 'rgba32float' }] },
    });
  });
  afterAll(() => device.destroy());

  async function sample(format, blocks, width, height) {
    const { blockWidth, blockHeight } = FORMATS[format];
    const [columns, rows] = [Math.ceil(width / blockWidth), Math.ceil(height / blockHeight)];
    const size = [blockWidth * columns, blockHeight * rows];
    device.pushErrorScope('validation');
    const bytesPerRow = 256 * Math.ceil(width / 16);
    // TEXTURE_BINDING and COPY_DST; RENDER_ATTACHMENT and COPY_SRC; MAP_READ and COPY_DST.
    const texture = device.createTexture({ format, size, usage: 4 | 2 });
    const texels = device.createTexture({ format: 'rgba32float', size: [width, height], usage: 16 | 1 });
    const buffer = device.createBuffer({ size: bytesPerRow * height, usage: 1 | 8 });
    device.queue.writeTexture(
      { texture },
      new Uint8Array(blocks),
      { bytesPerRow: blocks.length / rows },
      size,
    );
    const commands = device.createCommandEncoder();
    const pass = commands.beginRenderPass({
      colorAttachments: [{ view: texels.createView(), loadOp: 'clear', storeOp: 'store' }],
    });
    const entries = [{ binding: 0, resource: texture.createView() }];
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.draw(3);
    pass.end();
    commands.copyTextureToBuffer({ texture: texels }, { buffer, bytesPerRow }, [width, height]);
    device.queue.submit([commands.finish()]);
    const error = await device.popErrorScope();
    if (error) throw new Error(error.message);
    await buffer.mapAsync(1);
    const padded = new Float32Array(buffer.getMappedRange());
    const values = new Float32Array(4 * width * height).map(
      (_, at) => padded[(Math.floor(at / 4 / width) * bytesPerRow) / 4 + (at % (4 * width))],
    );
    buffer.destroy();
    return values;
  }

  async function read(format, blocks, width, height) {
    return Uint8Array.from(await sample(format, blocks, width, height), (value, at) =>
      Math.round(format.endsWith('srgb') && at % 4 < 3 ? srgbCode(value) : 255 * value),
    );
  }
  const isSoftware = () => device.adapterInfo.isFallbackAdapter;
  const isSwiftShader = () => device.adapterInfo.architecture === 'swiftshader';
  return { sample, read, isSoftware, isSwiftShader, has: (feature) => device.features.has(feature) };
}

/** In dB, over the first `channels` channels of pairs of RGBA8 images. */
export function psnrOf(pairs: [Uint8Array, Uint8Array][], channels: number): number {
  let sum = 0;
  let count = 0;
  for (const [a, b] of pairs) {
    if (a.length !== b.length) throw new Error(`${a.length} bytes against ${b.length}`);
    for (let at = 0; at < a.length; at++) {
      if (at % 4 >= channels) continue;
      sum += (a[at] - b[at]) ** 2;
      count++;
    }
  }
  return 20 * Math.log10(255 / Math.sqrt(sum / count));
}
