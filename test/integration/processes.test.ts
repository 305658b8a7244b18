import { once } from 'node:events';
import { Agent, request as httpRequest } from 'node:http';
import { createInterface } from 'node:readline';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { workspace } from '../cli/built-cli.ts';
import { answerTo, checkerPng, expectProblem, formOf, ktx2Of } from '../routes/service.ts';
import { metricOf, PATIENCE } from '../server/observe.ts';

const MIB = 2 ** 20;
const png = await checkerPng(8);
const LARGE = '/v1/mips?rawFormat=rgba8unorm&rawWidth=2048&rawHeight=2048&levels=1&container=raw';
/** Its answer fills the socket's buffers, so its memory stays reserved until it is read. */
const texels = Buffer.alloc(16 * MIB);

/** A server of two processes, with a connection to each. */
async function startServer(env = {}) {
  const primary = workspace().start('serve --host 127.0.0.1 --port 0', { TEXKILN_PROCESSES: '2', ...env });
  const log = [];
  createInterface(primary.stdout).on('line', (line) => log.push(JSON.parse(line)));
  const errors = [];
  primary.stderr.on('data', (text) => errors.push(text));
  const exit = once(primary, 'close').then(([code]) => ({ code, stderr: errors.join('') }));
  const logged = (pattern) => log.filter(({ msg }) => pattern.test(msg));
  await vi.waitUntil(() => logged(/^ready/).length === 2, PATIENCE);
  const url = logged(/^listening/)[0]
    .msg.split(' ')
    .at(-1);

  const children = [];
  while (children.length < 2) {
    const agent = new Agent({ keepAlive: true, maxSockets: 1 });
    onTestFinished(() => agent.destroy());
    const open = (path, method = 'POST', headers = {}) =>
      httpRequest(url + path, { method, headers, agent }).on('error', () => {});
    const id = (await answerTo(open('/nowhere', 'GET').end())).headers.get('x-request-id');
    const { pid } = await vi.waitUntil(() => log.find(({ reqId }) => reqId === id), PATIENCE);
    if (children.some((child) => child.pid === pid)) continue;
    children.push({
      pid,
      open,
      post: (path, body, headers = {}) => answerTo(open(path, 'POST', headers).end(body)),
      get: (path) => answerTo(open(path, 'GET').end()),
      async invited() {
        const request = open('/v1/mips', 'POST', { 'Content-Length': png.length, Expect: '100-continue' });
        await once(request, 'continue');
        return request;
      },
    });
  }
  const reaches = (name, value) =>
    vi.waitFor(async () => expect(await metricOf(url, name), name).toBe(value), PATIENCE);
  return { primary, url, children, logged, reaches, exit };
}

test('processes share the queue, the memory, the rate limit and the metrics', async () => {
  const settings = { TEXKILN_QUEUE_SIZE: '1', TEXKILN_MEMORY_BUDGET: `${48 * MIB}`, TEXKILN_RATE_LIMIT: '5' };
  const {
    children: [a, b],
    url,
    reaches,
  } = await startServer({ ...settings, TEXKILN_QUEUE_SECONDS: '0.5' });

  const first = await a.invited();
  await expectProblem(await b.post('/v1/mips', png), 429, 'busy', /TEXKILN_QUEUE_SIZE is 1/);
  await reaches('queue_length', 1);
  await ktx2Of(await answerTo(first.end(png)));

  const [unread] = await once(a.open(LARGE).end(texels), 'response');
  expect(await metricOf(url, 'memory_reserved_bytes')).toBe(32 * MIB);
  await expectProblem(await b.post(LARGE, texels), 429, 'busy', /TEXKILN_QUEUE_SECONDS/);
  unread.destroy();
  await reaches('memory_reserved_bytes', 0);
  expect((await b.post(LARGE, texels)).status).toBe(200);

  await expectProblem(await b.post('/v1/mips', png), 429, 'busy', /TEXKILN_RATE_LIMIT/);
  await reaches('requests_total{route="/v1/mips",status="429"}', 3);
  await reaches('queue_seconds_count', 3);
  await reaches('memory_budget_bytes', 48 * MIB);
  await reaches('memory_reserved_bytes', 0);
  await reaches('queue_length', 0);
});

describe.skipIf(process.platform === 'win32')('a server of several processes', () => {
  test('runs every batch in one of them, and lets requests finish at SIGTERM', async () => {
    const { primary, children, logged, exit } = await startServer({ TEXKILN_JOB_SWEEP_SECONDS: '3600' });
    for (const [index, child] of children.entries()) {
      const form = new Response(formOf(['spec', '{"op":"mips"}'], ['image', png]));
      const headers = { 'Content-Type': form.headers.get('content-type') };
      const accepted = await child.post('/v1/jobs', await form.bytes(), headers);
      const state = async () => (await children[1 - index].get(accepted.headers.get('location'))).json();
      await vi.waitUntil(async () => (await state()).items[0].status === 'succeeded', PATIENCE);
    }
    await vi.waitUntil(() => logged(/item finished/).length === 2, PATIENCE);
    expect(new Set(logged(/item finished/).map(({ pid }) => pid)).size).toBe(1);

    const requests = await Promise.all(children.map((child) => child.invited()));
    primary.kill('SIGTERM');
    await vi.waitUntil(() => logged(/shutting down/).length === 2, PATIENCE);
    await ktx2Of(await answerTo(requests[0].end(png)));
    await expectProblem(await children[0].get('/readyz'), 503, 'backend-unavailable', /shutting down/);
    await ktx2Of(await answerTo(requests[1].end(png)));
    expect(await exit).toEqual({ code: 0, stderr: '' });
  });

  test('answers what it can when one dies, and exits with 1', async () => {
    const {
      children: [a, b],
      reaches,
      exit,
    } = await startServer({ TEXKILN_MEMORY_BUDGET: `${48 * MIB}` });
    await once(a.open(LARGE).end(texels), 'response');
    const waiting = b.post(LARGE, texels);
    await reaches('queue_length', 1);
    process.kill(a.pid, 'SIGKILL');
    expect((await waiting).status).toBe(200);
    expect(await exit).toEqual({ code: 1, stderr: expect.stringContaining(`${a.pid} of the server died`) });
  });

  test('shuts down as a whole when one of them gets SIGTERM', async () => {
    const { children, exit } = await startServer();
    process.kill(children[1].pid, 'SIGTERM');
    expect(await exit).toEqual({ code: 0, stderr: '' });
  });

  test('names a port in use once, and leaves no process behind when it is killed', async () => {
    const { primary, url, exit } = await startServer();
    const { status, stderr } = await workspace().run(`serve --host 127.0.0.1 --port ${new URL(url).port}`, {
      env: { TEXKILN_PROCESSES: '2' },
    });
    expect([status, stderr.match(/the port is in use/g)?.length]).toEqual([1, 1]);
    primary.kill('SIGKILL');
    // The children hold its output open for as long as they live.
    expect((await exit).code).toBeNull();
  });
});
