import { expect, onTestFinished, test, vi } from 'vitest';
import { DEFAULT_LIMITS } from '../../../../core/limits.ts';
import { parseJob } from '../../../../core/job.ts';
import { prepare } from '../../../../engine/run/prepare.ts';
import { chainOf, execute, expectSameBytes, randomImage, useBackends } from '../../../support/backends.ts';
import { rawOf } from '../../../support/engine.ts';

const backends = useBackends();

async function stepsOf(job, image) {
  const [raw, bytes] = rawOf(image);
  const { plan } = await prepare(parseJob({ ...job, ...raw }), [bytes], DEFAULT_LIMITS);
  return plan.blocks ?? plan.levels;
}

/** Counts the real device's slices. */
function watchSlices(onEnd = (_ended) => {}) {
  const { queue } = backends.gpu.device;
  const wait = queue.onSubmittedWorkDone.bind(queue);
  const slices = { submitted: 0, ended: 0, mostInFlight: 0 };
  vi.spyOn(queue, 'onSubmittedWorkDone').mockImplementation(async () => {
    slices.mostInFlight = Math.max(slices.mostInFlight, ++slices.submitted - slices.ended);
    await wait();
    onEnd(++slices.ended);
    return undefined;
  });
  onTestFinished(() => void vi.restoreAllMocks());
  return slices;
}

const mostInFlight = () => (backends.gpu.adapter.software ? 2 : 8);
const BC4 = { op: 'pack', format: 'bc4-r-unorm', effort: 'fast' };

// Between them they read every built-in id, in one dimension and in two. A slice has a workgroup for each core.
test.each([
  [{ op: 'mips' }, 'rgba8unorm', 512, 256],
  [{ op: 'mips', filter: 'lanczos3', levels: 2 }, 'r8unorm', 201, 131],
  [{ op: 'convolve', kernel: 'gaussian:1', strategy: 'direct' }, 'r32float', 201, 131],
  [{ op: 'convolve', kernel: 'gaussian:3', strategy: 'fft' }, 'r32float', 201, 131],
  [{ op: 'tiles' }, 'r32float', 401, 331],
  [BC4, 'r8unorm', 401, 231],
])('%j has the same bytes and counts in the smallest slices', async (job, format, width, height) => {
  const image = randomImage(format, width, height);
  const steps = await stepsOf(job, image);
  const whole = await execute(backends.gpu, steps, image, { sliceCost: Infinity });
  const bases = vi.spyOn(backends.gpu.device.queue, 'writeBuffer');
  onTestFinished(() => void vi.restoreAllMocks());
  const sliced = await execute(backends.gpu, steps, image, { sliceCost: 1, poison: false });
  expect(bases.mock.calls.some(([buffer]) => buffer === backends.gpu.pipelines.dispatchBase)).toBe(true);
  expectSameBytes(sliced, whole);
  expectSameBytes(await execute(backends.gpu, steps, image, { sliceCost: 1 }), whole);
  expect(sliced.countsByStep).toEqual(whole.countsByStep);
});

test.each([
  [BC4, 'r8unorm'],
  [{ op: 'convolve', kernel: 'gaussian:3', strategy: 'fft' }, 'r32float'],
])('an aborted %j submits no more slices, and the device goes on', async (job, format) => {
  const image = {
    format,
    width: 2048,
    height: 2048,
    data: new Uint8Array(format === 'r8unorm' ? 2 ** 22 : 2 ** 24),
  };
  const controller = new AbortController();
  const slices = watchSlices((ended) => ended === 3 && controller.abort(new Error('enough')));
  const options = { sliceCost: 1, signal: controller.signal, poison: false };
  await expect(execute(backends.gpu, await stepsOf(job, image), image, options)).rejects.toThrow('enough');
  expect(slices.submitted).toBeLessThanOrEqual(2 + mostInFlight());
  expect(slices.mostInFlight).toBeLessThanOrEqual(mostInFlight());

  const small = randomImage('rgba8unorm', 8, 8);
  const again = chainOf(small);
  expectSameBytes(await execute(backends.gpu, again, small), await execute(backends.cpu, again, small));
});

test('a job takes turns with another, however many runs that has', async () => {
  const [large, small] = [1024, 16].map((side) => ({
    format: 'r8unorm',
    width: side,
    height: side,
    data: new Uint8Array(side * side),
  }));
  const [largeSteps, smallSteps] = [await stepsOf(BC4, large), await stepsOf(BC4, small)];
  const controller = new AbortController();
  const slices = watchSlices();
  const options = { sliceCost: 1, poison: false };
  const shared = { ...options, job: {}, signal: controller.signal };
  let finished = 0;
  const runs = Array.from({ length: 8 }, () =>
    execute(backends.gpu, largeSteps, large, shared).then(() => finished++),
  );
  await vi.waitUntil(() => slices.ended > 0, { timeout: 100_000, interval: 1 });
  await execute(backends.gpu, smallSteps, small, options);
  controller.abort();
  await Promise.allSettled(runs);
  expect(finished).toBe(0);
  expect(slices.mostInFlight).toBeLessThanOrEqual(mostInFlight());
});

test('a shader that failed to compile is compiled again', async () => {
  const { pipelines, device } = backends.gpu;
  const kernel = { name: 'poison', wgsl: ['poison'], prelude: '// again' } as any;
  vi.spyOn(device, 'createComputePipelineAsync').mockRejectedValueOnce(new Error('out of memory'));
  onTestFinished(() => void vi.restoreAllMocks());
  await expect(pipelines.get(kernel)).rejects.toThrow('out of memory');
  expect((await pipelines.get(kernel)).label).toBe('texkiln poison');
});
