import { Worker } from 'node:worker_threads';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { TexkilnError } from '../../core/errors.ts';
import { GpuBackend } from '../../engine/backends/gpu/gpu-backend.ts';
import { collectGarbage } from '../../server/garbage.ts';
import { checkerPng, expectProblem, ktx2Of } from '../routes/service.ts';
import { PATIENCE, serviceWith } from './observe.ts';

const png = await checkerPng(16);
const execute = Reflect.get(GpuBackend.prototype, 'execute');
afterEach(() => vi.restoreAllMocks());

const bytesOf = async (pending) => {
  const response = await pending;
  const bytes = Buffer.from(await response.arrayBuffer());
  return response.ok ? bytes.toString('base64') : bytes.toString();
};

/** Calls `meddle` once each execution on the real device has begun, and records who had it alone. */
function watchDevice(meddle) {
  const executions = [];
  const active = new Set<any>();
  vi.spyOn(GpuBackend.prototype, 'execute').mockImplementation(function (wanted, sources, options) {
    const [{ width }] = sources.values();
    const execution = { gpu: this, width, alone: active.size === 0 };
    for (const other of active) other.alone = false;
    active.add(execution);
    executions.push(execution);
    const outcome = execute.call(this, wanted, sources, options);
    meddle(execution, executions.length);
    return outcome.finally(() => active.delete(execution));
  });
  return executions;
}

test('a device destroyed under load loses no request', async () => {
  const service = await serviceWith({ workers: 4 });
  const right = await bytesOf(service.post('?backend=cpu', png));
  watchDevice(({ gpu }, count) => count === 6 && gpu.device.destroy());
  const answers = Array.from({ length: 24 }, () => bytesOf(service.post('?backend=gpu', png)));
  expect([...new Set(await Promise.all(answers))]).toEqual([right]);
  expect(await service.metric('gpu_faults_total')).toBe(1);
  expect(await service.metric('retries_total')).toBeGreaterThan(0);
  await service.expectNothingHeld();
});

test('a lost device is kept until the calls on it have ended, since Dawn would abort', async () => {
  const service = await serviceWith();
  const events = [];
  const close = Reflect.get(GpuBackend.prototype, 'close');
  vi.spyOn(GpuBackend.prototype, 'close').mockImplementation(function () {
    events.push('closed');
    return close.call(this);
  });
  vi.spyOn(GpuBackend.prototype, 'execute').mockImplementationOnce(async function (...work) {
    this.device.destroy();
    await this.device.lost;
    collectGarbage();
    return execute.call(this, ...work).finally(() => events.push('ended'));
  });
  await ktx2Of(await service.post('?backend=gpu', png));
  expect(events).toEqual(['ended', 'closed']);
});

test('a job that always loses the device is retried once, alone, and only it fails', async () => {
  const service = await serviceWith({ workers: 4 });
  const right = await bytesOf(service.post('?backend=cpu', png));
  const culprit = await checkerPng(8);
  const executions = watchDevice(({ gpu, width }) => width === 8 && gpu.device.destroy());
  const others = () => Array.from({ length: 3 }, () => bytesOf(service.post('?backend=gpu', png)));
  const [before, failure, after] = [others(), service.post('?backend=gpu', culprit), others()] as const;
  await expectProblem(await failure, 503, 'backend-unavailable', /twice.*lost/);
  expect([...new Set(await Promise.all([...before, ...after]))]).toEqual([right]);
  expect(executions.filter(({ width }) => width === 8)).toMatchObject([{}, { alone: true }]);
});

test('after out-of-memory the job runs again on a new device', async () => {
  const service = await serviceWith();
  class GPUOutOfMemoryError extends Error {}
  const executions = watchDevice(({ gpu: { device } }, count) => {
    if (count > 1) return;
    const pop = device.popErrorScope.bind(device);
    device.popErrorScope = () => pop().then(() => new GPUOutOfMemoryError());
  });
  expect(await bytesOf(service.post('?backend=gpu', png))).toBe(await bytesOf(service.post('', png)));
  expect(executions.map(({ gpu }) => gpu.lostBecause !== undefined)).toEqual([true, false]);
});

test('/readyz fails until a lost device is back, which takes no job', async () => {
  const service = await serviceWith();
  const open = vi.spyOn(GpuBackend, 'open');
  await service.engine.capabilities();
  const gpu = await open.mock.results[0].value;
  open.mockRejectedValue(new TexkilnError('backend-unavailable', 'the driver is resetting'));
  gpu.device.destroy();
  await vi.waitUntil(() => open.mock.calls.length > 1, PATIENCE);
  await expectProblem(await fetch(`${service.url}/readyz`), 503, 'backend-unavailable', /GPU was lost/);
  await expectProblem(await service.post('?backend=gpu', png), 503, 'backend-unavailable', /resetting/);
  await ktx2Of(await service.post('', png));
  open.mockRestore();
  await vi.waitUntil(async () => (await fetch(`${service.url}/readyz`)).ok, PATIENCE);
  expect(await service.metric('gpu_open')).toBe(1);
});

describe('a worker thread that dies', () => {
  function killThreads(task, times) {
    const postMessage = Reflect.get(Worker.prototype, 'postMessage');
    vi.spyOn(Worker.prototype, 'postMessage').mockImplementation(function (message, transfer) {
      if (message.task === task && times-- > 0) void this.terminate();
      else postMessage.call(this, message, transfer);
    });
  }

  test.each(['runKernel', 'compress'])('in %s is replaced, and its job run again', async (task) => {
    const service = await serviceWith();
    // A smaller picture's kernel runs on the event loop.
    const picture = await checkerPng(1024);
    const right = await bytesOf(service.post('?zstd=1', picture));
    killThreads(task, 1);
    expect(await bytesOf(service.post('?zstd=1', picture))).toBe(right);
    expect(await service.metric('retries_total')).toBe(1);
  });

  test('twice fails its job, and no other', async () => {
    const service = await serviceWith();
    killThreads('consult', 2);
    await expectProblem(await service.post('?verify', png), 500, 'internal', /worker thread stopped/);
    await ktx2Of(await service.post('?verify', png));
  });
});
