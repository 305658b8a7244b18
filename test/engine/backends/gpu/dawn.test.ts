import { describe, expect, test } from 'vitest';
import { openAdapter } from '../../../../engine/backends/gpu/dawn.ts';
import { runScript } from '../../../support/run-script.ts';

const STORAGE = 0x80;
const MAP_READ = 0x1;
const COPY_SRC = 0x4;
const COPY_DST = 0x8;

const OPEN = `
  import { openAdapter } from './engine/backends/gpu/dawn.ts';
  const globals = Object.getOwnPropertyNames(globalThis);
  const env = JSON.stringify(process.env);
  const error = await openAdapter().then(() => null, ({ code, message }) => ({ code, message }));
  const added = Object.getOwnPropertyNames(globalThis).filter((name) => !globals.includes(name));
  console.log(JSON.stringify({ error, added, sameEnv: env === JSON.stringify(process.env) }));`;

describe('openAdapter', () => {
  test.each(['core', 'compatibility'] as const)(
    'gives a %s adapter that really runs WGSL',
    async (featureLevel) => {
      const { adapter, description } = await openAdapter({ featureLevel });
      const device = await adapter.requestDevice();
      const module = device.createShaderModule({
        code: `@group(0) @binding(0) var<storage, read_write> squares: array<u32>;
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) { squares[i] = i * i; }`,
      });
      const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
      const buffer = device.createBuffer({ size: 16, usage: STORAGE | COPY_SRC });
      const readback = device.createBuffer({ size: 16, usage: MAP_READ | COPY_DST });
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      const entries = [{ binding: 0, resource: { buffer } }];
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
      pass.dispatchWorkgroups(1);
      pass.end();
      encoder.copyBufferToBuffer(buffer, 0, readback, 0, 16);
      device.queue.submit([encoder.finish()]);
      await readback.mapAsync(MAP_READ);
      expect([...new Uint32Array(readback.getMappedRange())]).toEqual([0, 1, 4, 9]);
      expect(description).not.toBe('');
      device.destroy();
    },
  );

  test('leaves globals and the environment as they were, and lets the process exit', () => {
    const { status, stdout } = runScript(OPEN);
    expect(JSON.parse(stdout)).toEqual({ error: null, added: [], sameEnv: true });
    expect(status).toBe(0);
  });

  test.runIf(process.platform === 'linux')('does not overrule VK_DRIVER_FILES', () => {
    const { error } = JSON.parse(runScript(OPEN, { VK_DRIVER_FILES: '/nowhere/icd.json' }).stdout);
    expect(error.code).toBe('backend-unavailable');
    expect(error.message).toMatch(/VK_DRIVER_FILES=\/nowhere\/icd\.json.*unset it/);
  });
});

test('a closed engine does not keep its device, which Dawn frees only once it is collected', () => {
  const { stdout, stderr } = runScript(`
    import { setTimeout } from 'node:timers/promises';
    import { GpuBackend } from './engine/backends/gpu/gpu-backend.ts';
    import { createEngine } from './engine/index.ts';
    import { collectGarbage } from './server/garbage.ts';
    const open = GpuBackend.open;
    let device;
    GpuBackend.open = () => open().then((gpu) => ((device = new WeakRef(gpu.device)), gpu));
    const engine = await createEngine();
    const job = { op: 'mips', backend: 'gpu', levels: 2, rawFormat: 'rgba8unorm', rawWidth: 64, rawHeight: 64 };
    await engine.run(job, [new Uint8Array(16384)]);
    await engine.close();
    for (let round = 0; round < 5; round++) await setTimeout(10).then(collectGarbage);
    console.log(device.deref() === undefined, engine.health().gpuFaults);`);
  expect(stdout, stderr).toBe('true 0\n');
});
