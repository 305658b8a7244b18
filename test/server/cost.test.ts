import { expect, test } from 'vitest';
import { likelySeconds, shareOfBudget } from '../../engine/internal.ts';
import { checkerPng, expectProblem, ktx2Of } from '../routes/service.ts';
import { serviceWith } from './observe.ts';

const MIB = 2 ** 20;
const [dot, small, large] = await Promise.all([1, 64, 1024].map((side) => checkerPng(side)));

test('a job that cannot meet the deadline is refused before it runs', async () => {
  const service = await serviceWith({ runSeconds: 0.01 });
  const response = await service.post('?backend=cpu&size=8192x8192&format=bc7&effort=best', small);
  await expectProblem(response, 413, 'over-limit', /at least [\d.]+ s.*0\.01 s.*TEXKILN_RUN_SECONDS/);
  expect(service.runs).toEqual([]);
  await service.expectNothingHeld();
});

test('a job whose time depends on its texels gets its chance', async () => {
  const { post, runs } = await serviceWith({ runSeconds: 0.01 });
  await (await post('?backend=cpu&levels=1&zstd=22', large)).arrayBuffer();
  expect(runs).toHaveLength(1);
});

test('a small file with costly options is a large job', async () => {
  const { engine } = await serviceWith();
  const { software } = (await engine.capabilities()).backends.gpu['adapter'];
  const isLarge = async (job, file) => (await likelySeconds(engine, await engine.plan(job, [file]))) > 0.5;
  expect(await isLarge({ op: 'mips', zstd: 22, verify: true }, small)).toBe(false);
  expect(await isLarge({ op: 'mips' }, large)).toBe(false);
  expect(await isLarge({ op: 'mips', zstd: 22 }, large)).toBe(true);
  expect(await isLarge({ op: 'convolve', kernel: 'box:1023' }, dot)).toBe(false);
  expect(await isLarge({ op: 'convolve', kernel: 'box:1023', backend: 'gpu' }, dot)).toBe(software);
  expect(await isLarge({ op: 'envmap', kind: 'specular', faceSize: 512 }, small)).toBe(true);
  expect(await isLarge({ op: 'mips', size: '256x256', format: 'bc7' }, small)).toBe(false);
  expect(await isLarge({ op: 'mips', size: '256x256', format: 'bc7', backend: 'gpu' }, small)).toBe(software);
});

test('small jobs of every kind are answered while long ones hold every thread and large worker', async () => {
  const { url, post, runs, reaches } = await serviceWith({ workers: 1 });
  const client = new AbortController();
  const hours = `${url}/v1/convolve?backend=reference&strategy=direct&kernel=box:1023`;
  const long = [0, 1, 2].map(() =>
    fetch(hours, { method: 'POST', body: large, signal: client.signal }).catch(() => 'left'),
  );
  await reaches('jobs_running', 1);
  await reaches('queue_length', 2);
  await ktx2Of(await post('?backend=cpu&zstd=3&alphaCutoff=0.5&bleed&flipY&verify', small));
  expect((await post('?backend=cpu&container=exr&levels=1', small)).status).toBe(200);
  expect(runs).toHaveLength(3);
  client.abort();
  expect(await Promise.all(long)).toEqual(['left', 'left', 'left']);
  await reaches('jobs_running', 0);
});

test('working memory is reserved, and leaves room for small jobs where it is over the budget', async () => {
  const { app, engine, post } = await serviceWith({ memoryBudget: 32 * MIB });
  const plan = await engine.plan({ op: 'mips', zstd: 22 }, [large]);
  expect(plan.workingBytes).toBeGreaterThan(64 * MIB);
  const reserved = [];
  const acquire = app.memoryBudget.acquire.bind(app.memoryBudget);
  app.memoryBudget.acquire = (bytes, signal) => (reserved.push(bytes), acquire(bytes, signal));
  await ktx2Of(await post('?backend=cpu&zstd=22', large));
  expect(reserved.at(-1)).toBe(30 * MIB);
  const bytes = plan.memoryBytes + plan.workingBytes;
  expect([1024, 8].map((budget) => shareOfBudget(bytes, budget * MIB, plan))).toEqual([
    bytes,
    plan.memoryBytes,
  ]);
});
