import { describe, expect, test } from 'vitest';
import { parseProxies } from '../../server/access-config.ts';
import { checkerPng, expectProblem, ktx2Of } from '../routes/service.ts';
import { serviceWith } from './observe.ts';

const png = await checkerPng(8);
const apiKeys = ['first-key-0123456789', 'second-key-0123456789'];
const bearer = (key) => ({ Authorization: `Bearer ${key}` });

describe('API keys', () => {
  test('are needed for jobs and metrics, however the path is spelt, and not for pages and probes', async () => {
    const { url, post, runs } = await serviceWith({ apiKeys });
    for (const headers of [{}, bearer(''), bearer(apiKeys[0].slice(0, -1)), { Authorization: apiKeys[0] }]) {
      const response = await post('', png, headers);
      expect(response.headers.get('www-authenticate')).toMatch(/^Bearer/);
      await expectProblem(response, 401, 'unauthorized');
    }
    expect(runs).toEqual([]);
    for (const path of ['/metrics', '/metrics/', '/v1/capabilities', '/%761/capabilities'])
      await expectProblem(await fetch(url + path), 401, 'unauthorized');
    for (const path of ['/healthz', '/readyz', '/docs', '/openapi.json'])
      expect((await fetch(url + path)).status, path).toBe(200);
    await ktx2Of(await post('', png, bearer(apiKeys[0])));
    await ktx2Of(await post('', png, { 'X-API-Key': apiKeys[1] }));
  });

  test('each have a rate limit of their own', async () => {
    const { url, post } = await serviceWith({ apiKeys, rateLimit: 2 });
    for (const remaining of ['1', '0']) {
      const response = await post('', png, bearer(apiKeys[0]));
      expect([response.status, response.headers.get('ratelimit-remaining')]).toEqual([200, remaining]);
    }
    const refusal = await post('', png, bearer(apiKeys[0]));
    expect(Number(refusal.headers.get('retry-after'))).toBeGreaterThan(1);
    await expectProblem(refusal, 429, 'busy', /TEXKILN_RATE_LIMIT/);
    await ktx2Of(await post('', png, bearer(apiKeys[1])));
    expect((await fetch(`${url}/metrics`, { headers: bearer(apiKeys[0]) })).status).toBe(200);
  });
});

describe('trusted proxies', () => {
  async function statusesFrom(trustedProxies, forwardedFor) {
    const { url } = await serviceWith({ rateLimit: 1, trustedProxies });
    const statuses = [];
    for (const address of forwardedFor)
      statuses.push((await fetch(`${url}/v1/jobs/none`, { headers: { 'X-Forwarded-For': address } })).status);
    return statuses;
  }

  test('give each client behind them its own rate limit, whatever the client claims', async () => {
    const clients = ['192.0.2.1', '192.0.2.2', '192.0.2.1', '192.0.2.9, 192.0.2.2'];
    expect(await statusesFrom(parseProxies('::1, 127.0.0.0/8'), clients)).toEqual([404, 404, 429, 429]);
  });

  test.each([[[]], [['10.0.0.0/8']]])('of %j do not believe anyone else', async (proxies) => {
    expect(await statusesFrom(proxies, ['192.0.2.1', '192.0.2.2'])).toEqual([404, 429]);
  });

  test.each(['proxy.example.com', '10.0.0.0/33', '0.0.0.0/0', 'true'])('cannot be %s', (text) => {
    expect(() => parseProxies(text)).toThrow(/TEXKILN_TRUSTED_PROXIES.*10\.0\.0\.0\/8/);
  });
});

describe('CORS', () => {
  const Origin = 'https://tools.example.com';
  const allowed = (response) => response.headers.get('access-control-allow-origin');

  test('lets in the listed origins only', async () => {
    const { url, post } = await serviceWith({ apiKeys, corsOrigins: [Origin] });
    const asking = {
      'Access-Control-Request-Method': 'POST',
      'Access-Control-Request-Headers': 'authorization',
    };
    const preflight = await fetch(`${url}/v1/mips`, { method: 'OPTIONS', headers: { Origin, ...asking } });
    expect([preflight.status, allowed(preflight)]).toEqual([204, Origin]);
    expect(preflight.headers.get('access-control-allow-headers')).toBe('authorization');

    const result = await post('', png, { Origin, ...bearer(apiKeys[0]) });
    expect([result.status, allowed(result), result.headers.get('vary')]).toEqual([
      200,
      Origin,
      'Origin, Accept',
    ]);
    expect(result.headers.get('access-control-expose-headers')).toContain('texkiln-levels');
    expect(allowed(await post('', png, { Origin }))).toBe(Origin);
    expect(allowed(await post('', png, { Origin: `${Origin}.test` }))).toBeNull();
    await expectProblem(await fetch(`${url}/nothing`), 404, 'not-found');
  });

  test('exposes every header of an answer', async () => {
    const { url, post } = await serviceWith({ apiKeys, corsOrigins: [Origin], rateLimit: 9 });
    const headers = { Origin, ...bearer(apiKeys[0]) };
    const answers = [
      [await post('?verify', png, headers), 'texkiln-verify'],
      [await post('', png, { Origin }), 'www-authenticate'],
      [await fetch(`${url}/v1/mips`, { headers }), 'allow'],
    ] as const;
    const others = /^(content-(type|length)|date|connection|keep-alive|access-control-.*)$/;
    for (const [answer, name] of answers) {
      const exposed = answer.headers.get('access-control-expose-headers').split(', ');
      expect(exposed).toContain(name);
      expect(exposed.toSorted()).toEqual([...answer.headers.keys()].filter((sent) => !others.test(sent)));
    }
  });

  test('is off by default', async () => {
    expect(allowed(await (await serviceWith()).post('', png, { Origin }))).toBeNull();
  });
});

test("every answer has a request id: the client's own, if it is plain", async () => {
  const { url, post } = await serviceWith();
  const idOf = async (response) => (await response).headers.get('x-request-id');
  expect(await idOf(post('', png, { 'X-Request-Id': 'build-7.a' }))).toBe('build-7.a');
  expect(await idOf(post('', png, { 'X-Request-Id': '<b>"x"' }))).toMatch(/^[\da-f-]{36}$/);
  expect(await idOf(fetch(`${url}/v1/%zz`))).toMatch(/^[\da-f-]{36}$/);
});
