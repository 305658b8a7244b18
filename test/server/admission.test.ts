import { once } from 'node:events';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { describe, expect, test, vi } from 'vitest';
import { noise } from '../../fixtures/content.ts';
import { answerTo, checkerPng, expectProblem, formOf, ktx2Of } from '../routes/service.ts';
import { openSpools, PATIENCE, serviceWith } from './observe.ts';

const MIB = 2 ** 20;
const png = await checkerPng(8);
const spooled = await checkerPng(400, 0);
const raw = (side) => `?rawFormat=rgba8unorm&rawWidth=${side}&rawHeight=${side}&levels=1&container=raw`;
/** With `raw(2048)`: a large job that does no arithmetic, and whose answer fills the socket's buffers. */
const texels = Buffer.alloc(16 * MIB);

describe('the queue', () => {
  test.each(['mips', 'verify'])(
    'when full, answers /v1/%s with 429 before the body is sent',
    async (route) => {
      const service = await serviceWith({ queueSize: 1 });
      const first = await service.invited(png.length);
      const second = service.open(`/../${route}`, { 'Content-Length': 1e7 });
      second.flushHeaders();
      const refusal = await answerTo(second);
      expect(refusal.headers.get('retry-after')).toBe('1');
      await expectProblem(refusal, 429, 'busy', /TEXKILN_QUEUE_SIZE/);
      await ktx2Of(await answerTo(first.end(png)));
      await service.expectNothingHeld();
    },
  );

  test('keeps slots for small jobs', async () => {
    const service = await serviceWith({ queueSize: 4 });
    for (let i = 0; i < 3; i++) await service.invited(1e7);
    const large = service.open('', { 'Content-Length': 1e7, Expect: '100-continue' });
    await expectProblem(await answerTo(large), 429, 'busy', /large jobs/);
    await ktx2Of(await service.post('', png));
  });

  test('counts a costly job as large, however few its bytes', async () => {
    const service = await serviceWith({ queueSize: 4 });
    for (let i = 0; i < 3; i++) await service.invited(1e7);
    const side = texels.subarray(0, 4 * 512 ** 2);
    await expectProblem(
      await service.post(`${raw(512)}&format=astc-4x4-unorm&effort=best`, side),
      429,
      'busy',
      /large jobs/,
    );
    expect((await service.post(raw(512), side)).status).toBe(200);
  });

  test('lets a small job pass a large one, which holds no memory while it waits', async () => {
    const service = await serviceWith({ memoryBudget: 64 * MIB });
    const release = await service.app.memoryBudget.acquire(40 * MIB);
    const plan = vi.spyOn(service.engine, 'plan');
    const large = service.post(raw(2048), texels);
    await vi.waitUntil(() => plan.mock.calls.length && service.app.memoryBudget.waiting, PATIENCE);
    expect(service.app.memoryBudget.used).toBe(40 * MIB);
    await ktx2Of(await service.post('', png));
    expect(service.runs).toHaveLength(1);
    release();
    expect((await (await large).arrayBuffer()).byteLength).toBe(texels.length);
    await service.expectNothingHeld();
  });
});

test('spooled parts come back whole, wherever they end', async () => {
  const service = await serviceWith();
  const layers = [1, 2, 3].map((seed) => noise(211, 211, seed));
  const response = await service.post(raw(211), formOf(...layers.map((layer) => ['image', layer])));
  expect(Buffer.concat(layers).equals(Buffer.from(await response.arrayBuffer()))).toBe(true);
  await service.expectNothingHeld();
});

test('what can never fit is 413, and is not decoded', async () => {
  const service = await serviceWith({ memoryBudget: MIB });
  const picture = await checkerPng(600);
  const verify = (body) => fetch(`${service.url}/v1/verify`, { method: 'POST', body });
  const endless = service.open('');
  endless.write(Buffer.alloc(MIB + 1));
  for (const response of [
    await answerTo(endless),
    await answerTo(service.open('', { 'Content-Length': MIB + 1, Expect: '100-continue' })),
    await service.post('', picture),
    await verify(picture),
  ]) {
    await expectProblem(response, 413, 'over-limit', /TEXKILN_MEMORY_BUDGET/);
  }
  const candidate = (await service.engine.run({ op: 'mips', zstd: 1 }, [picture], {})).bytes();
  await expectProblem(await verify(formOf(['candidate', candidate])), 413, 'over-limit', /MEMORY_BUDGET/);
  expect(service.runs).toHaveLength(1);
  await service.expectNothingHeld();
});

describe('deadlines', () => {
  test.each([
    ['uploadSeconds', /TEXKILN_UPLOAD_SECONDS/],
    ['stallSeconds', /TEXKILN_STALL_SECONDS/],
  ])('%s ends an upload with 408', async (setting, detail) => {
    const service = await serviceWith({ [setting]: 0.2 });
    const request = await service.invited(1e6);
    request.write(spooled);
    await expectProblem(await answerTo(request), 408, 'timeout', detail);
    await service.expectNothingHeld();
  });

  test('a job that waits too long is 429, and waiting is no stall', async () => {
    const service = await serviceWith({ queueSeconds: 1.5, stallSeconds: 1 });
    const release = await service.app.memoryBudget.acquire(Infinity);
    await expectProblem(await service.post('', png), 429, 'busy', /TEXKILN_QUEUE_SECONDS/);
    release();
    await service.expectNothingHeld();
  });

  test('a job that runs too long is 504', async () => {
    const service = await serviceWith({ runSeconds: 0.01 });
    await expectProblem(await service.post('?backend=reference', spooled), 504, 'timeout', /RUN_SECONDS/);
    await service.expectNothingHeld();
  });

  test.each(['downloadSeconds', 'stallSeconds'])('%s cuts off a reader, who can tell', async (setting) => {
    const service = await serviceWith({ [setting]: 1 });
    const query = `${raw(1024)}&format=rgba32float`;
    const [response] = await once(service.open(query).end(texels.subarray(0, 4 * MIB)), 'response');
    await service.reaches('errors_total{code="cut-short"}', 1);
    await expect(buffer(response)).rejects.toThrow('aborted');
    await service.expectNothingHeld();
  });
});

describe('a client that drops leaks nothing', () => {
  test.each([
    ['a file', 'image/png', ''],
    [
      'a form',
      'multipart/form-data; boundary=b',
      '--b\r\nContent-Disposition: form-data; name="image"\r\n\r\n',
    ],
  ])('while it sends %s', async (_name, type, opening) => {
    const service = await serviceWith();
    const request = await service.invited(1e6, { 'Content-Type': type });
    request.write(Buffer.concat([Buffer.from(opening), spooled]));
    if (process.platform === 'linux') await vi.waitUntil(() => openSpools().length === 1, PATIENCE);
    expect(await service.metric('queue_length')).toBe(1);
    request.destroy();
    await service.expectNothingHeld();
  });

  test('while pipelined requests wait', async () => {
    const service = await serviceWith();
    const release = await service.app.memoryBudget.acquire(Infinity);
    const socket = connect(Number(new URL(service.url).port), '127.0.0.1');
    const head = Buffer.from(`POST /v1/mips HTTP/1.1\r\nHost: a\r\nContent-Length: ${png.length}\r\n\r\n`);
    socket.write(Buffer.concat([head, png, head, png]));
    await vi.waitUntil(() => service.app.memoryBudget.waiting === 2, PATIENCE);
    socket.destroy();
    await service.reaches('queue_length', 0);
    release();
    await service.expectNothingHeld();
    expect(service.runs).toEqual([]);
  });

  test('while it reads, until when its result counts against the budget', async () => {
    const service = await serviceWith();
    const [response] = await once(service.open(raw(2048)).end(texels), 'response');
    expect(await service.metric('jobs_running')).toBe(0);
    expect(await service.metric('memory_reserved_bytes')).toBeGreaterThanOrEqual(texels.length);
    response.destroy();
    await service.expectNothingHeld();
  });
});
