import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createClient, TexkilnError } from '../../client/index.ts';
import { checkerPng, useService } from '../routes/service.ts';

const apiKey = 'a-key-that-is-long-enough-0123456789';
const png = new Uint8Array(await checkerPng(8));
const MIPS = { op: 'mips', backend: 'cpu' };

const service = await useService({}, { apiKeys: [apiKey] });
const client = createClient({ url: service.url, apiKey });

/** A proxy in front of the service. `answer` may pass the request on with `forward`. */
async function proxied(answer, options = {}) {
  const paths = [];
  const forward = (request) =>
    fetch(service.url + request.url.replace('/kiln', ''), {
      method: request.method,
      headers: request.headers,
      body: request.method === 'POST' ? request : undefined,
      duplex: 'half',
    });
  const server = createServer((request, response) => {
    paths.push(request.url);
    void answer(response, () => forward(request), paths.length);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/kiln`;
  return { paths, client: createClient({ url, apiKey, ...options }) };
}

async function relay(response, upstream, keep = (bytes) => bytes) {
  response.writeHead(upstream.status, { 'Content-Type': upstream.headers.get('content-type') });
  response.end(keep(Buffer.from(await upstream.arrayBuffer())));
}

describe('against the service', () => {
  test('a released result refuses to be read, and keeps its report and key', async () => {
    const result = await client.run(MIPS, [png]);
    const key = await result.key();
    result.release();
    for (const read of [() => result.bytes(), () => result.chunks()])
      expect(read).toThrow('the result has been released');
    expect([result.report.op, await result.key()]).toEqual(['mips', key]);
  });

  test("run gives the engine's file, report and key", async () => {
    const job = { ...MIPS, verify: true };
    const inputs = [{ name: 'böden_normal.png', bytes: png }];
    const [remote, local] = [await client.run(job, inputs), await service.engine.run(job, inputs, {})];
    expect(remote.bytes()).toEqual(local.bytes());
    expect(Buffer.concat([...remote.chunks()])).toEqual(Buffer.from(local.bytes()));
    expect(remote.report).toEqual({ ...local.report, timings: expect.any(Object) });
    expect(remote.report.warnings).toMatchObject([{ code: 'role-guessed' }]);
    expect(remote).toMatchObject({ contentType: local.contentType, byteLength: local.byteLength });
    expect(await remote.key()).toBe(await local.key());
  });

  test('run sends layers in order, Blobs and parts', async () => {
    const raw = { rawFormat: 'r8unorm', rawWidth: 1, rawHeight: 1, container: 'raw' };
    const layers = await client.run({ ...MIPS, ...raw }, [Uint8Array.of(7), new Blob([Uint8Array.of(9)])]);
    expect([...layers.bytes()]).toEqual([7, 9]);
    const parts = { kernel: new File(['[[2]]'], 'kernel.json') };
    const doubled = await client.run(
      { op: 'convolve', backend: 'reference', ...raw, format: 'r8unorm' },
      [Uint8Array.of(7)],
      { parts },
    );
    expect([...doubled.bytes()]).toEqual([14]);
  });

  test('verify judges a candidate, and decodes the difference image', async () => {
    const candidate = (await client.run(MIPS, [png])).bytes();
    candidate[candidate.length - 2] ^= 0x40;
    const call = [{ op: 'mips', difference: true }, [png], { parts: { candidate } }];
    const [remote, local] = [await client.verify(...call), await service.engine.verify(...call)];
    expect(remote.status).toBe('fail');
    expect(remote.levels).toEqual(local.levels);
    expect([...remote.difference.png]).toEqual([...local.difference.png]);
  });

  test('capabilities', async () => {
    expect(await client.capabilities()).toEqual(await service.engine.capabilities());
  });

  test.each([
    [{ op: 'mips', level: 2 }, png],
    [MIPS, png.subarray(0, 60)],
    [{ ...MIPS, strict: true, container: 'png' }, png],
  ])("an error is the engine's: %j", async (job, input) => {
    const { code, message, data } = await service.engine.run(job, [input], {}).catch((error) => error);
    const error = await client.run(job, [input]).catch((caught) => caught);
    expect(error).toBeInstanceOf(TexkilnError);
    expect([error.code, error.message, error.data]).toEqual([code, message, data]);
  });

  test('NaN is refused, not dropped', async () => {
    await expect(client.run({ op: 'mips', levels: NaN }, [png])).rejects.toThrow(/levels cannot be "NaN"/);
  });

  test('a wrong key is refused, also in the middle of a large upload', async () => {
    const stranger = createClient({ url: service.url, apiKey: 'wrong' });
    await expect(stranger.run(MIPS, [new Uint8Array(16 << 20)])).rejects.toMatchObject({
      code: 'unauthorized',
    });
  });

  test('a signal cancels the job on the server', async () => {
    const controller = new AbortController();
    const before = service.runs.length;
    const job = {
      op: 'mips',
      backend: 'reference',
      filter: 'lanczos3',
      rawFormat: 'rgba8unorm',
      rawWidth: 1024,
      rawHeight: 1024,
    };
    const outcome = client.run(job, [new Uint8Array(4 << 20)], controller).catch((error) => error);
    await vi.waitUntil(() => service.runs.length > before, 60_000);
    controller.abort('enough');
    expect(await outcome).toBe('enough');
    await expect(service.runs.at(-1).result).rejects.toBeDefined();
    expect(service.runs.at(-1).signal.aborted).toBe(true);
  });
});

describe('through a proxy', () => {
  const busy = (response, seconds) => response.writeHead(429, { 'Retry-After': seconds }).end();

  test('429 is retried after Retry-After, with the whole body', async () => {
    const times = [];
    const { client, paths } = await proxied(async (response, forward, count) => {
      times.push(performance.now());
      return count === 1 ? busy(response, 1) : relay(response, await forward());
    });
    expect((await client.run(MIPS, [png])).report.levels).toHaveLength(4);
    expect(paths).toEqual(['/kiln/v1/mips', '/kiln/v1/mips']);
    expect(times[1] - times[0]).toBeGreaterThan(990);
  });

  test.each([
    [0, 3],
    [3600, 1],
  ])('told to wait %i s each time, it gives up after %i requests', async (seconds, requests) => {
    const { client, paths } = await proxied((response) => busy(response, seconds), { retries: 2 });
    await expect(client.capabilities()).rejects.toMatchObject({ code: 'busy' });
    expect(paths).toHaveLength(requests);
  });

  test('a signal ends the wait', async () => {
    const { client } = await proxied((response) => busy(response, 60));
    const signal = AbortSignal.timeout(200);
    await expect(client.capabilities({ signal })).rejects.toMatchObject({ name: 'TimeoutError' });
  });

  test.each([1, 50, 100_000])('an answer that lacks its last %i bytes is an error', async (lost) => {
    const { client } = await proxied(async (response, forward) =>
      relay(response, await forward(), (bytes) => bytes.subarray(0, -lost)),
    );
    await expect(client.run(MIPS, [png])).rejects.toThrow(/cut short/);
    await expect(client.verify(MIPS, [png])).rejects.toThrow(/cut short/);
  });

  test.each([
    [
      /cut short/,
      (response) => response.writeHead(200, { 'Content-Length': 9 }).write('x', () => response.destroy()),
    ],
    [/no answer from/, (response) => response.destroy()],
    [/answered 502/, (response) => response.writeHead(502).end('<h1>Bad Gateway</h1>')],
    [/redirects to \/elsewhere/, (response) => response.writeHead(301, { Location: '/elsewhere' }).end()],
    [/not texkiln's/, (response) => response.end('<h1>Welcome</h1>')],
  ])('a failure says %s', async (message, answer) => {
    const { client } = await proxied(answer);
    await expect(client.run(MIPS, [png])).rejects.toMatchObject({
      code: 'backend-unavailable',
      message: expect.stringMatching(message),
    });
  });
});

test.each([
  { url: 'secret:8080' },
  { url: 'http://me:secret@127.0.0.1' },
  { url: 'http://127.0.0.1', apiKey: 'secret\nkey' },
  { url: 'http://127.0.0.1', retries: -1 },
])('createClient refuses %j, and repeats no secret', (options) => {
  expect(() => createClient(options)).toThrow(
    expect.objectContaining({ code: 'bad-option', message: expect.not.stringContaining('secret') }),
  );
});

test('the built client needs no package and nothing of Node, and shares TexkilnError', async () => {
  const files = new Set(['dist/client.js']);
  for (const file of files) {
    const code = readFileSync(file, 'utf8');
    expect(code).not.toMatch(/\b(process\.|Buffer\b|require\(|import\()/);
    for (const [, path] of code.matchAll(/^(?:import|.*\bfrom) "(.+)";$/gm)) {
      expect(path).toMatch(/^\.\//);
      files.add(join(dirname(file), path));
    }
  }
  const [built, library] = [await import('../../dist/client.js'), await import('../../dist/index.js')];
  expect(Object.keys(built).toSorted()).toEqual(['TexkilnError', 'createClient']);
  expect(built.TexkilnError).toBe(library.TexkilnError);
});
