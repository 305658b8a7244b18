import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { mapConcurrently } from '../../engine/runtime/index.ts';
import { S3Store } from '../../jobs/s3/s3-store.ts';
import { CALLS_AT_ONCE } from '../../jobs/store.ts';
import { workspace } from '../cli/built-cli.ts';
import { MIPS, temporaryFolder, until } from '../jobs/client.ts';
import { kill } from '../../fixtures/services/programs.ts';
import { useRemote } from '../jobs/remote.ts';
import { checkerPng, expectProblem } from '../routes/service.ts';

const { s3, installation, startProxy } = await useRemote();
const files = [['a.png', await checkerPng(8)]];
const open = (settings = {}) => new S3Store({ ...s3.settings, prefix: `${randomUUID()}/`, ...settings });
const bytesOf = async (store, key) => buffer(Readable.from(await store.read(key)));

describe('the S3 store', () => {
  test.each([0, 8 << 20, (17 << 20) + 1])('keeps %i bytes', async (length) => {
    const [store, bytes] = [open(), randomBytes(length)];
    await store.put('a', [bytes.subarray(0, 1000), bytes.subarray(1000)]);
    expect((await bytesOf(store, 'a')).equals(bytes)).toBe(true);
  });

  test('keeps nothing of an upload that breaks off', async () => {
    const store = open();
    function* broken() {
      yield randomBytes(9 << 20);
      throw new Error('gone');
    }
    await expect(store.put('a', broken())).rejects.toThrow('gone');
    expect([await store.has('a'), await store.read('a')]).toEqual([false, undefined]);
  });

  test('gives a key to one of those who race for it', async () => {
    const store = open();
    const won = await Promise.all([0, 1, 2, 3, 4, 5].map((n) => store.create('a', Uint8Array.of(n))));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect([...(await bytesOf(store, 'a'))]).toEqual([won.indexOf(true)]);
  });

  test('lists more than a page', async () => {
    const store = open();
    const names = Array.from({ length: 1005 }, (_, index) => String(index));
    await mapConcurrently(names, 16, (name) => store.put(`a/b/${name}`, []));
    expect(new Set(await store.list('a/b/'))).toEqual(new Set(names));
    expect(await store.list('a/')).toEqual(['b']);
  });

  test('names a wrong secret', async () => {
    await expect(
      open({ credentials: { ...s3.settings.credentials, secretAccessKey: 'wrong' } }).read('a'),
    ).rejects.toThrow(/403 .*TEXKILN_S3_/);
  });
});

test('servers share the result cache in their bucket', async () => {
  const { startServer, store } = installation({ TEXKILN_RESULT_CACHE_BYTES: '1000000' });
  const [first, second] = await Promise.all([startServer(), startServer()]);
  const request = { method: 'POST', body: files[0][1] };
  const computed = await first.call('/v1/mips?backend=cpu', request);
  await until(async () => expect(await store.list('cache-v1/files/')).toHaveLength(1));
  const cached = await second.call('/v1/mips?backend=cpu', request);
  expect([computed, cached].map(({ headers }) => headers.get('Texkiln-Cache'))).toEqual(['miss', 'hit']);
  expect(await cached.arrayBuffer()).toEqual(await computed.arrayBuffer());
});

describe('calls', () => {
  test('outlast a run of faults of every kind', async () => {
    const proxy = await startProxy();
    const faults = ['reset', 503, 500, 429, 'reset', 408];
    proxy.fault = () => faults.shift();
    const store = open({ endpoint: proxy.url });
    await store.put('a', [Buffer.from('bytes')]);
    expect([faults, String(await bytesOf(store, 'a'))]).toEqual([[], 'bytes']);
  });

  test('are not repeated when they are refused', async () => {
    const proxy = await startProxy();
    proxy.fault = vi.fn(() => 403);
    await expect(open({ endpoint: proxy.url }).has('a')).rejects.toThrow('403');
    expect(proxy.fault).toHaveBeenCalledOnce();
  });

  test.each([
    ['hang', 10],
    ['stall-body', 10],
    ['stall-body', 2 << 20],
  ])('have a deadline: %s, at %i bytes', async (fault, length) => {
    const [proxy, prefix] = [await startProxy(), `${randomUUID()}/`];
    await open({ prefix }).put('a', [randomBytes(length)]);
    proxy.fault = () => fault;
    await expect(
      bytesOf(open({ endpoint: proxy.url, prefix, timeoutSeconds: 0.3 }), 'a'),
    ).rejects.toMatchObject({
      code: 'backend-unavailable',
      cause: { message: expect.stringContaining('TEXKILN_S3_TIMEOUT_SECONDS') },
    });
    await until(() => expect(proxy.open).toBe(0));
  });

  test("tell a write whose answer was lost from another's", async () => {
    const proxy = await startProxy();
    const store = open({ endpoint: proxy.url });
    await store.checkConditionalWrites();
    for (const byte of [1, 2]) {
      const faults = ['lose-answer'];
      proxy.fault = () => faults.shift();
      expect(await store.create('a', Uint8Array.of(byte))).toBe(byte === 1);
    }
  });
});

describe('credentials', () => {
  const { accessKeyId, secretAccessKey } = s3.settings.credentials;
  const inSeconds = (seconds) => new Date(Date.now() + 1000 * seconds).toISOString();
  const role = (Token, seconds = 3600) =>
    JSON.stringify({
      AccessKeyId: accessKeyId,
      SecretAccessKey: secretAccessKey,
      Token,
      Expiration: inSeconds(seconds),
    });

  function setEnv(env) {
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value as string);
    onTestFinished(() => void vi.unstubAllEnvs());
  }

  /** Stands for one of a cloud's services of credentials. */
  async function serve(answer) {
    const server = createServer((request, response) => {
      void text(request).then((body) => response.end(answer(request, body)));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    return `http://127.0.0.1:${(server.address() as any).port}`;
  }

  /** SeaweedFS takes only tokens of its own making, so the proxy answers for it. */
  async function watchTokens(credentials?) {
    const proxy = await startProxy();
    const store = open({ endpoint: proxy.url, credentials });
    let seen;
    proxy.fault = ({ headers }) => ((seen = headers), 404);
    return async () => {
      await store.has('a');
      expect(seen.authorization).toMatch(/Credential=id\/.*SignedHeaders=\S*x-amz-security-token/);
      return seen['x-amz-security-token'];
    };
  }

  test('a session token is sent, and signed', async () => {
    expect(await (await watchTokens({ accessKeyId, secretAccessKey, sessionToken: 'given' }))()).toBe(
      'given',
    );
  });

  test("AWS's own variables serve a whole batch", async () => {
    const { startServer } = installation({
      TEXKILN_S3_ACCESS_KEY_ID: '',
      TEXKILN_S3_SECRET_ACCESS_KEY: '',
      AWS_ACCESS_KEY_ID: accessKeyId,
      AWS_SECRET_ACCESS_KEY: secretAccessKey,
    });
    const server = await startServer({ TEXKILN_JOB_CONCURRENCY: '1' });
    expect((await server.finished(await server.submit(MIPS, files))).status).toBe('succeeded');
  });

  test("a container's role is renewed when it runs out", async () => {
    let answer = () => role('first', 1);
    setEnv({ AWS_CONTAINER_CREDENTIALS_FULL_URI: await serve(() => answer()) });
    const token = await watchTokens();
    expect(await token()).toBe('first');
    answer = () => role('second');
    await until(async () => expect(await token()).toBe('second'));
  });

  test("an instance's role", async () => {
    const endpoint = await serve(({ url }) => (url.endsWith('/worker') ? role('instance') : 'worker'));
    setEnv({ AWS_EC2_METADATA_SERVICE_ENDPOINT: endpoint, AWS_EC2_METADATA_DISABLED: 'false' });
    expect(await (await watchTokens())()).toBe('instance');
  });

  test("a pod's web identity", async () => {
    const file = join(temporaryFolder(), 'token');
    writeFileSync(file, 'pod');
    const element = (name, content) => `<${name}>${content}</${name}>`;
    const endpoint = await serve((_, body) => {
      const fields = Object.entries({
        AccessKeyId: accessKeyId,
        SecretAccessKey: secretAccessKey,
        SessionToken: `for-${new URLSearchParams(body).get('WebIdentityToken')}`,
        Expiration: inSeconds(3600),
      });
      const credentials = element(
        'Credentials',
        fields.map(([name, value]) => element(name, value)).join(''),
      );
      return element(
        'AssumeRoleWithWebIdentityResponse',
        element('AssumeRoleWithWebIdentityResult', credentials),
      );
    });
    setEnv({
      AWS_ENDPOINT_URL: endpoint,
      AWS_REGION: 'us-east-1',
      AWS_ROLE_ARN: 'arn:aws:iam::123456789012:role/worker',
      AWS_WEB_IDENTITY_TOKEN_FILE: file,
    });
    expect(await (await watchTokens())()).toBe('for-pod');
  });

  test('where there are none, the error says how to give some', async () => {
    setEnv({ AWS_EC2_METADATA_DISABLED: 'true' });
    await expect(open({ credentials: undefined }).has('a')).rejects.toThrow(
      /no credentials; set TEXKILN_S3_ACCESS/,
    );
  });
});

describe('a storage that ignores If-None-Match', () => {
  /** `careless` sends a request on without its headers, signed anew. */
  async function startCareless() {
    const proxy = await startProxy();
    const careless = async (request) => {
      const body = request.method === 'PUT' ? await buffer(request) : undefined;
      return (await s3.call(request.method, request.url.slice(1), body)).status;
    };
    return { proxy, careless };
  }

  test.each(['serve --port 0', 'worker'])('stops %s at its start', async (command) => {
    const { proxy, careless } = await startCareless();
    proxy.fault = careless;
    const { env, store } = installation({ TEXKILN_S3_ENDPOINT: proxy.url });
    const { status, stderr } = await workspace().run(command, { env });
    expect([status, stderr]).toEqual([1, expect.stringMatching(/not honour If-None-Match .*got 200/)]);
    expect(await store.list('')).toEqual([]);
  });

  test('takes no batch, if it was out of reach at the start', async () => {
    const { proxy, careless } = await startCareless();
    proxy.fault = () => 403;
    const server = await installation({ TEXKILN_S3_ENDPOINT: proxy.url }).startServer();
    proxy.fault = (request) => (request.headers['if-none-match'] ? careless(request) : undefined);
    await expectProblem(
      await server.post(MIPS, files),
      503,
      'backend-unavailable',
      /not honour If-None-Match/,
    );
  });
});

test('files are stored side by side, and waiting for the storage is no stall of the client', async () => {
  const proxy = await startProxy();
  const { startServer } = installation({ TEXKILN_S3_ENDPOINT: proxy.url });
  const server = await startServer({ TEXKILN_STALL_SECONDS: '2' });
  // The parser runs ahead over small files, and stops at large ones.
  for (const length of [10, 100_000]) {
    let held = 0;
    const released = until(() => expect(held).toBe(CALLS_AT_ONCE)).then(() => sleep(3000));
    proxy.fault = ({ url }) => (url.includes('/inputs/') ? (held++, released) : undefined);
    await server.submit(
      MIPS,
      Array.from({ length: 40 }, () => ['a.png', randomBytes(length)]),
    );
  }
  expect(proxy.mostOpen).toBeLessThan(2 * CALLS_AT_ONCE);
});

test('an upload during an outage gets 503', async () => {
  const proxy = await startProxy();
  const server = await installation({ TEXKILN_S3_ENDPOINT: proxy.url }).startServer({
    TEXKILN_S3_TIMEOUT_SECONDS: '0.3',
  });
  proxy.fault = () => 'reset';
  await expectProblem(await server.post(MIPS, files), 503, 'backend-unavailable', /does not answer/);
});

test('a storage that hangs delays no shutdown', async () => {
  const proxy = await startProxy();
  const { startServer, startWorker } = installation({
    TEXKILN_S3_ENDPOINT: proxy.url,
    TEXKILN_S3_TIMEOUT_SECONDS: '3600',
    TEXKILN_SHUTDOWN_SECONDS: '0',
  });
  const [server, worker] = await Promise.all([startServer(), startWorker()]);
  let hanging = 0;
  proxy.fault = ({ url }) => (hanging > 0 || url.includes('/results/') ? (hanging++, 'hang') : undefined);
  await server.submit(MIPS, files);
  await until(() => expect(hanging).toBeGreaterThan(0));
  let uploading = false;
  proxy.fault = ({ url }) => ((uploading ||= url.includes('/inputs/')), 'hang');
  const upload = server.post(MIPS, files).catch(() => undefined);
  await until(() => expect(uploading).toBe(true));
  expect(await Promise.all([server, worker].map(({ child }) => kill(child, 'SIGTERM')))).toEqual([0, 0]);
  await upload;
});

test('outages in the middle of an item do not count as deaths, nor does a shutdown during one', async () => {
  const proxy = await startProxy();
  const { startServer, startWorker, store } = installation();
  const server = await startServer();
  let outages = 0;
  // Each attempt stores its marker, and then can neither store its result nor take the marker back.
  proxy.fault = ({ method, url }) => {
    if (url.includes('/results/')) return 403;
    return method === 'DELETE' && url.includes('/attempts/') ? (outages++, 403) : undefined;
  };
  const worker = await startWorker({ TEXKILN_S3_ENDPOINT: proxy.url });
  const path = await server.submit(MIPS, files);
  await until(() => expect(outages).toBeGreaterThanOrEqual(3));
  expect(await kill(worker.child, 'SIGTERM')).toBe(0);
  await startWorker();
  expect((await server.finished(path)).status).toBe('succeeded');
  const [folder] = await store.list('files/');
  expect(await store.list(`files/${folder}/attempts/`)).toEqual(['0-0']);
});

test('a damaged result is made again by a worker', async () => {
  const { startServer, startWorker, store } = installation({ TEXKILN_JOB_SWEEP_SECONDS: '1' });
  const [server] = await Promise.all([startServer(), startWorker()]);
  const path = await server.submit(MIPS, files);
  const { url } = (await server.finished(path)).items[0].result;
  const bytes = await server.bytes(url);
  const results = `files/${(await store.list('files/'))[0]}/results/`;
  await store.put(results + (await store.list(results))[0], [bytes.toReversed()]);
  await expectProblem(await server.call(url), 409, 'conflict', /damaged/);
  await server.finished(path);
  expect(await server.bytes(url)).toEqual(bytes);
  expect((await server.state('/v1/jobs')).batches).toMatchObject([{ total: 1, unfinished: 0 }]);
});
