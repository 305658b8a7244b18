import { on, once } from 'node:events';
import { Agent, request as httpRequest } from 'node:http';
import { createInterface } from 'node:readline';
import { describe, expect, test } from 'vitest';
import { workspace } from '../cli/built-cli.ts';
import { answerTo, checkerPng, ktx2Of } from '../routes/service.ts';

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

describe.skipIf(process.platform === 'win32')('shutdown', () => {
  test.each(['SIGINT', 'SIGTERM'])('%s lets a running request finish, then exits 0', async (signal) => {
    // With this deadline, only closing the idle connection ends the process.
    const { child, logged, url, exit } = await startServer({ TEXKILN_SHUTDOWN_SECONDS: '3600' });
    const request = await startedUpload(url);
    child.kill(signal);
    await logged(/shutting down/);
    expect((await ktx2Of(await answerTo(request.end(png)))).levels).toHaveLength(4);
    expect(await exit).toEqual([0, null]);
  });

  test('a stalled client is dropped at the deadline', async () => {
    const { child, url, exit } = await startServer({ TEXKILN_SHUTDOWN_SECONDS: '0' });
    const dropped = once(await startedUpload(url), 'error');
    child.kill('SIGTERM');
    expect((await dropped)[0].code).toBe('ECONNRESET');
    expect(await exit).toEqual([0, null]);
  });
});
