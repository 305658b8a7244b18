import { expect, onTestFinished, test, vi } from 'vitest';
import { GpuBackend } from '../../../engine/backends/gpu/gpu-backend.ts';
import { createEngine } from '../../../engine/index.ts';

/** An engine whose runs wait on the device until `proceed`. `started` has the width of each that got there. */
async function heldEngine(options) {
  const engine = await createEngine(options);
  const started = [];
  let proceed;
  const held = new Promise((resolve) => (proceed = resolve));
  const execute = Reflect.get(GpuBackend.prototype, 'execute');
  const spy = vi.spyOn(GpuBackend.prototype, 'execute').mockImplementation(async function (...work) {
    started.push([...work[1].values()][0].width);
    await held;
    return execute.apply(this, work);
  });
  onTestFinished(async () => {
    proceed();
    await engine.close();
    spy.mockRestore();
  });
  const run = (width, signal?) => {
    const raw = { rawFormat: 'rgba8unorm', rawWidth: width, rawHeight: width };
    const job = { op: 'mips', backend: 'gpu', levels: 2, ...raw };
    return engine.run(job, [new Uint8Array(4 * width * width)], { signal });
  };
  const hasStarted = (width) => vi.waitUntil(() => started.includes(width), { timeout: 60_000 });
  return { run, started, hasStarted, proceed };
}

const LARGE = [2048, 2050, 2052, 2054, 2056];

test('a one-shot engine gives the GPU three large runs at a time, in order, and small ones beside them', async () => {
  const { run, started, hasStarted, proceed } = await heldEngine({ oneShot: true });
  const results = [...LARGE, 16].map((width) => run(width));
  await hasStarted(16);
  expect(started).toEqual([2048, 2050, 2052, 16]);
  proceed();
  await Promise.all(results);
  expect(started.slice(4)).toEqual([2054, 2056]);
});

test('a run that waits for the GPU can be cancelled', async () => {
  const { run, started, hasStarted } = await heldEngine({ oneShot: true });
  const controller = new AbortController();
  const results = [...LARGE, 16].map((width) => run(width, width === 2054 ? controller.signal : undefined));
  await hasStarted(16);
  controller.abort(new Error('enough'));
  await expect(results[3]).rejects.toThrow('enough');
  expect(started).not.toContain(2054);
});

test('an engine that lasts lets all its runs take turns', async () => {
  const { run, started, hasStarted } = await heldEngine({});
  for (const width of LARGE) void run(width);
  await hasStarted(2056);
  expect(started).toEqual(LARGE);
});
