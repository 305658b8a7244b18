import { afterEach, describe, expect, test, vi } from 'vitest';
import { CpuBackend } from '../../engine/backends/cpu/cpu-backend.ts';
import { checkerPng, expectProblem, ktx2Of } from '../routes/service.ts';
import { serviceWith } from './observe.ts';

const png = await checkerPng(8);
afterEach(() => vi.restoreAllMocks());

test('metrics count answers, bytes, stages and backends', async () => {
  const service = await serviceWith();
  const { byteLength } = await (await service.post('?verify', png)).arrayBuffer();
  expect(await service.metric('sent_bytes_total')).toBe(byteLength);
  await expectProblem(await service.post('', 'words'), 415, 'unknown-file-type');
  for (const [name, value] of Object.entries({
    'requests_total{route="/v1/mips",status="200"}': 1,
    'requests_total{route="/v1/mips",status="415"}': 1,
    'errors_total{code="unknown-file-type"}': 1,
    'jobs_total{op="mips",backend="cpu"}': 1,
    'verifications_total{source="request",status="pass"}': 1,
    'stage_seconds_count{stage="upload"}': 2,
    'stage_seconds_count{stage="decode"}': 1,
    queue_seconds_count: 1,
    received_bytes_total: png.length + 'words'.length,
  })) {
    expect(await service.metric(name), name).toBe(value);
  }
  const busy = await service.metric('event_loop_busy_seconds_total');
  expect(busy).toBeGreaterThan(0);
  expect(busy).toBeLessThan(process.uptime());
});

test('a matching If-None-Match is 304, and runs nothing', async () => {
  const service = await serviceWith();
  const etag = (await service.post('', png)).headers.get('etag');
  for (const tags of [etag, `"other", W/${etag}`]) {
    const response = await service.post('', png, { 'If-None-Match': tags });
    expect([response.status, response.headers.get('etag'), await response.text()]).toEqual([304, etag, '']);
  }
  expect(service.runs).toHaveLength(1);
  for (const query of ['?levels=2', '?verify'])
    await ktx2Of(await service.post(query, png, { 'If-None-Match': etag }));
  await service.expectNothingHeld();
});

/** Makes the `cpu` backend get one texel wrong, in its next `times` runs. */
function spoilRuns(times) {
  const execute = Reflect.get(CpuBackend.prototype, 'execute');
  vi.spyOn(CpuBackend.prototype, 'execute').mockImplementation(async function (wanted, ...rest) {
    const outcome = await execute.call(this, wanted, ...rest);
    if (times-- > 0) outcome.images.get(wanted.at(-1)).data[0] ^= 0x40;
    return outcome;
  });
}

describe('a sampled job', () => {
  test.each([
    ['pass', 0, 0],
    ['differs', 1, 1],
    ['fail', 2, 1],
  ])('is counted as %s after %i wrong runs', async (status, wrongRuns, failures) => {
    const service = await serviceWith({ verifySample: 1 });
    spoilRuns(wrongRuns);
    await ktx2Of(await service.post('', png));
    await service.reaches(`verifications_total{source="sample",status="${status}"}`, 1);
    expect(await service.metric('verify_failures_total')).toBe(failures);
    await service.expectNothingHeld();
  });

  test('keeps its large buffers until it has been checked, and then they are freed', async () => {
    const service = await serviceWith({ verifySample: 1 });
    const texels = Buffer.alloc(1 << 20, 'texels');
    const query = '?rawFormat=rgba8unorm&rawWidth=512&rawHeight=512&levels=1&container=raw';
    expect(texels.equals(Buffer.from(await (await service.post(query, texels)).arrayBuffer()))).toBe(true);
    await service.reaches('verifications_total{source="sample",status="pass"}', 1);
    expect(service.runs[0].inputs[0].bytes).toHaveLength(0);
  });

  test('waits for the budget, and its answer does not wait for it', async () => {
    const picture = await checkerPng(300, 0);
    const service = await serviceWith({ verifySample: 1, memoryBudget: 2e6 });
    const release = await service.app.memoryBudget.acquire(1e6);
    await ktx2Of(await service.post('', picture));
    expect([service.runs.length, service.app.memoryBudget.waiting]).toEqual([1, 1]);
    release();
    await service.reaches('verifications_total{source="sample",status="pass"}', 1);
    await service.expectNothingHeld();
  });
});

test('a mismatch under verify=true is counted', async () => {
  const service = await serviceWith();
  spoilRuns(1);
  await expectProblem(await service.post('?verify', png), 500, 'oracle-mismatch');
  expect(await service.metric('verify_failures_total')).toBe(1);
});
