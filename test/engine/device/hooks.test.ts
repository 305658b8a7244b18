import { describe, expect, it } from 'vitest';
import { prepareConvolution, prepareScalar, prepareTiles } from '../../../engine/device/index.ts';
import { T, useDevice } from '../../support/device.ts';

const gpu = useDevice('core');
const LOAD = 'fn load(texel: vec2u, layer: u32) -> vec4f { return vec4(1f); }';
const scalarOf = (wgsl) =>
  prepareScalar(gpu.device, { size: [4, 4], output: gpu.buffer(16), hooks: { wgsl } });

describe('hooks', () => {
  it('may use any of the names that the kernel has', async () => {
    const result = gpu.buffer(16);
    const wgsl = `
      @group(1) @binding(0) var<storage, read_write> params: vec4f;
      const SIDE = 2f; // fn combine() is not defined,
      /* and /* nor is */ fn combine() */
      @compute @workgroup_size(1) fn main() {}
      fn emit(texel: vec2u) -> vec4f { return vec4(vec2f(texel), SIDE, 1); }
      fn load(texel: vec2u, layer: u32) -> vec4f { return emit(texel); }
      fn finish(layer: u32, value: vec4f) { params = value; }`;
    const reduction = ['max', 'max', 'min', 'sum'];
    gpu.run(await prepareScalar(gpu.device, { size: [5, 3], reduction, hooks: gpu.hooks(wgsl, result) }));
    expect([...(await gpu.floats(result))]).toEqual([4, 2, 2, 15]);
  });

  it.each(['\n', '\r\n'])('that do not compile name their own line (%j)', async (newline) => {
    const wgsl = ['', 'fn load(texel: vec2u, layer: u32) -> vec4f {', '  return vec4(lumen);', '}'].join(
      newline,
    );
    const error = await scalarOf(wgsl).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'bad-option', data: { line: 3, column: 15 } });
    expect(error.message).toMatch(/line 3.*lumen/);
  });

  it.each([
    ['fn load(texel: vec2i) -> vec4f { return vec4(1f); }', 'signature'],
    [LOAD.slice(0, -1), 'braces'],
    [`@group(1) @binding(0) var<uniform> one: f32; ${LOAD.replace('1f', 'one')}`, 'bindGroupLayout'],
    ['', 'either a source'],
  ])('%s is refused', (wgsl, remedy) => expect(scalarOf(wgsl)).rejects.toThrow(remedy));
});

describe('what cannot work is refused with the remedy', () => {
  const texture = (format, side) =>
    gpu.texture({ format, width: side, height: side }, { usage: T.TEXTURE_BINDING | T.STORAGE_BINDING });

  it.each([
    [() => ({ blocks: [8, 4] }), 'in that order'],
    [() => ({ blocks: undefined }), 'in that order'],
    [() => ({ output: gpu.buffer(16) }), 'needs 144'],
    [() => ({ output: { buffer: gpu.buffer(1024), offset: 16 } }), 'multiple of 256'],
    [() => ({ output: [texture('r32float', 2)] }), 'edges=clamp'],
    [() => ({ output: [texture('rgba8unorm', 3)] }), 'float format'],
    [() => ({ output: undefined }), 'nowhere'],
    [() => ({ source: texture('r32uint', 5) }), 'load hook'],
    [() => ({ source: gpu.buffer(400) }), 'give size'],
    [() => ({ size: [6, 5] }), 'from 1 to 5'],
    [() => ({ channels: 8 }), 'four channels'],
    [() => ({ reduction: ['weighted'] }), 'no weight channel'],
    [() => ({ reduction: 'mean' }), 'use minmax'],
  ])('tiles: %s', async (changes, remedy) => {
    const options = { source: texture('r32float', 5), blocks: [2], output: gpu.buffer(144), ...changes() };
    await expect(prepareTiles(gpu.device, options)).rejects.toThrow(remedy);
  });

  it.each([
    [{ kernel: [[1, 1]] }, 'odd'],
    [{ kernel: [1, 2, 1] }, 'rows'],
    [{ kernel: [[Number.NaN]] }, 'finite'],
    [{ size: [3, 3] }, 'needs 144'],
    [{ wrap: 'mirror' }, 'use zero'],
  ])('convolution: %j', async (changes, remedy) => {
    const options = {
      source: gpu.buffer(64),
      output: gpu.buffer(64),
      size: [2, 2],
      kernel: [[1]],
      ...changes,
    };
    await expect(prepareConvolution(gpu.device, options)).rejects.toThrow(remedy);
  });
});
