import { on, once } from 'node:events';
import { Agent, request as httpRequest } from 'node:http';
import { createInterface } from 'node:readline';
import { describe, expect, test } from 'vitest';
import { workspace } from '../cli/built-cli.ts';
import { answerTo, checkerPng, expectProblem, ktx2Of } from '../routes/service.ts';

const png = await checkerPng(8);

async function startServer(env = {}) {
  const child = workspace().start('serve', { HOST: '127.0.0.1', PORT: '0', ...env });
  const lines = on(createInterface(child.stdout), 'line');
  const logged = async (pattern) => {
    for (;;) {
      const match = pattern.exec(JSON.parse((await lines.next()).value[0]).msg);
      if (match) return match;
    }
  };
  const [, url, port] = await logged(/listening on (.*:(\d+))/);
  return { child, logged, url, port, exit: once(child, 'exit') };
}

async function startedUpload(url) {
  const headers = { 'Content-Length': png.length, Expect: '100-continue' };
  const request = httpRequest(`${url}/v1/mips`, {
    method: 'POST',
    headers,
    agent: new Agent({ keepAlive: true }),
  });
  await once(request, 'continue');
  return request;
}

test('a port in use is a clear error', async () => {
  const { port } = await startServer();
  expect(await workspace().run(`serve --host 127.0.0.1 --port ${port}`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`cannot listen on 127.0.0.1:${port}: the port is in use`),
  });
});

test('a spool folder that is missing stops the start', async () => {
  const { stderr } = await workspace().run('serve --port 0', { env: { TEXKILN_SPOOL_DIR: 'missing' } });
  expect(stderr).toMatch(/cannot keep uploads in missing .*TEXKILN_SPOOL_DIR/);
});

test('the log has request ids and no key, and client text cannot add a line to it', async () => {
  const key = 'a-key-that-must-not-be-logged';
  const child = workspace().start('serve', { HOST: '127.0.0.1', PORT: '0', TEXKILN_API_KEYS: key });
  const form = new FormData();
  for (const name of ['a\n{"level":60}.png', 'b.png']) form.append('image', new Blob(['words']), name);
  const entries = [];
  for await (const line of createInterface(child.stdout)) {
    expect(line).not.toContain(key);
    entries.push(JSON.parse(line));
    const url = /listening on (.+)/.exec(entries.at(-1).msg)?.[1];
    if (!url) continue;
    const headers = { Authorization: `Bearer ${key}`, 'X-Request-Id': 'mine' };
    await fetch(`${url}/v1/mips?key=${key}`, {
      method: 'POST',
      body: png,
      headers: { 'X-API-Key': `${key}2` },
    });
    await fetch(`${url}/v1/mips`, { method: 'POST', body: form, headers });
    child.kill('SIGTERM');
  }
  expect(entries).toContainEqual(expect.objectContaining({ reqId: 'mine', code: 'unknown-file-type' }));
  expect(entries.filter(({ level }) => level > 30)).toEqual([]);
});

describe.skipIf(process.platform === 'win32')('shutdown', () => {
  test.each(['SIGINT', 'SIGTERM'])('%s lets a running request finish, then exits 0', async (signal) => {
    // With this deadline, only closing the idle connection ends the process.
    const { child, logged, url, exit } = await startServer({ TEXKILN_SHUTDOWN_SECONDS: '3600' });
    const request = await startedUpload(url);
    child.kill(signal);
    await logged(/shutting down/);
    await expectProblem(await fetch(`${url}/readyz`), 503, 'backend-unavailable', /shutting down/);
    await expectProblem(
      await fetch(`${url}/v1/mips`, { method: 'POST', body: png }),
      503,
      'backend-unavailable',
    );
    expect((await ktx2Of(await answerTo(request.end(png)))).levels).toHaveLength(4);
    expect(await exit).toEqual([0, null]);
  });

  test('during the delay, /readyz fails and jobs are still taken', async () => {
    const { child, logged, url } = await startServer({ TEXKILN_SHUTDOWN_DELAY_SECONDS: '3600' });
    child.kill('SIGTERM');
    await logged(/shutting down/);
    expect((await fetch(`${url}/readyz`)).status).toBe(503);
    await ktx2Of(await fetch(`${url}/v1/mips`, { method: 'POST', body: png }));
  });

  test('a stalled client is dropped at the deadline', async () => {
    const { child, url, exit } = await startServer({ TEXKILN_SHUTDOWN_SECONDS: '0' });
    const dropped = once(await startedUpload(url), 'error');
    child.kill('SIGTERM');
    expect((await dropped)[0].code).toBe('ECONNRESET');
    expect(await exit).toEqual([0, null]);
  });
});
