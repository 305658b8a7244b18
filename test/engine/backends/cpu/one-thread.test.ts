import sharp from 'sharp';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { createEngine } from '../../../../engine/index.ts';
import { Thread, ThreadPool } from '../../../../engine/runtime/thread-pool.ts';
import { noise } from '../../../../fixtures/content.ts';

const engine = await createEngine({ threads: 1, oneShot: true });
afterAll(() => engine.close());
afterEach(() => vi.restoreAllMocks());

const raw = { width: 301, height: 200, channels: 4 } as const;
const texels = noise(raw.width, raw.height);
const png = await sharp(texels, { raw }).png().toBuffer();

/** As if other jobs held every thread. Returns a count of the jobs that then go to one thread whole. */
function crowd(onExecute = () => {}) {
  vi.spyOn(ThreadPool.prototype, 'busy', 'get').mockReturnValue(true);
  const call = Reflect.get(Thread.prototype, 'call');
  const spy = vi.spyOn(Thread.prototype, 'call').mockImplementation(function (task, args) {
    const answer = call.call(this, task, args);
    if (task === 'execute') onExecute();
    return answer;
  });
  return () => spy.mock.calls.filter(([task]) => task === 'execute').length;
}

test.each([
  { op: 'mips' },
  { op: 'mips', role: 'normal', verify: true },
  { op: 'mips', alphaCutoff: 0.5, filter: 'lanczos3' },
  { op: 'color', to: 'display-p3' },
  { op: 'stats' },
])('%j on one thread gives what bands give', async (job) => {
  const inBands = await engine.run(job, [png]);
  const count = crowd();
  const whole = await engine.run(job, [png]);
  expect(count()).toBe(1);
  expect(Buffer.compare(whole.bytes(), inBands.bytes())).toBe(0);
  expect({ ...whole.report, timings: {} }).toEqual({ ...inBands.report, timings: {} });
});

test("the caller's memory stays where it is, even if a thread made it", async () => {
  const [level] = (await engine.run({ op: 'mips', container: 'raw', levels: 1 }, [png])).chunks();
  const count = crowd();
  await engine.run({ op: 'mips', rawFormat: 'rgba8unorm', rawWidth: 301, rawHeight: 200 }, [level]);
  await engine.run({ op: 'mips' }, [await sharp(texels, { raw }).tiff().toBuffer()]);
  expect([count(), Buffer.compare(level, texels)]).toEqual([0, 0]);
});

test('a job can be cancelled while a thread has it', async () => {
  const cancel = new AbortController();
  crowd(() => cancel.abort(new Error('enough')));
  await expect(engine.run({ op: 'mips' }, [png], { signal: cancel.signal })).rejects.toThrow('enough');
  expect((await engine.run({ op: 'mips' }, [png])).report.levels).toHaveLength(9);
});

test('express work passes a line of decoders, but takes turns with it', async () => {
  const threads = new ThreadPool(1);
  const order = [];
  const lines = ['ordinary', 'ordinary', 'ordinary', 'express', 'express', 'express'] as const;
  await Promise.all(lines.map((line, index) => threads.use(async () => order.push(index), undefined, line)));
  await threads.close();
  expect(order).toEqual([0, 3, 1, 4, 2, 5]);
});
