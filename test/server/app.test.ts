import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { OPERATIONS } from '../../core/job.ts';
import { expectProblem, useService } from '../routes/service.ts';

const service = await useService({ maxSize: 512 });
const call = (path, init?) => fetch(`${service.url}${path}`, init);

test('health, readiness and capabilities', async () => {
  expect(await (await call('/healthz')).json()).toEqual({ status: 'ok' });
  expect(await (await call('/readyz')).json()).toEqual({ status: 'ready' });
  expect(await (await call('/v1/capabilities')).json()).toMatchObject({
    operations: Object.keys(OPERATIONS),
    limits: { maxSize: 512 },
    backends: { cpu: { available: true } },
  });
});

test('OpenAPI lists every option of every operation', async () => {
  const { paths } = await (await call('/openapi.json')).json();
  for (const [op, { options }] of Object.entries(OPERATIONS)) {
    expect(paths[`/v1/${op}`].post.parameters.map(({ name }) => name)).toEqual(Object.keys(options));
  }
  expect(paths['/v1/mips'].post.parameters).toContainEqual({
    name: 'levels',
    in: 'query',
    description: expect.stringContaining('Default: the full chain'),
    schema: { type: 'integer', minimum: 1, maximum: 16 },
  });
});

test.each(['/docs', '/docs/'])('%s loads only assets that we serve', async (path) => {
  const page = await call(path);
  const links = [...(await page.text()).matchAll(/(?:src|href)="([^"]+)"/g)];
  expect(links.length).toBeGreaterThan(2);
  for (const [, link] of links) {
    const url = new URL(link, page.url);
    expect(url.origin).toBe(service.url);
    expect((await fetch(url, { method: 'HEAD' })).status, link).toBe(200);
  }
  expect(await (await call('/docs/json')).json()).toHaveProperty(['paths', '/v1/mips']);
});

test('an unknown route is a 404 problem that names the nearest operation', async () => {
  const init = { method: 'POST', body: 'not JSON', headers: { 'Content-Type': 'application/json' } };
  await expectProblem(await call('/v1/mipmaps', init), 404, 'not-found', /mean \/v1\/mips/);
  await expectProblem(await call('/docs/static/missing.js'), 404, 'not-found');
});

test.each([
  ['GET', '/v1/mips?levels=1', 'POST'],
  ['PUT', '/v1/mips', 'POST'],
  ['POST', '/healthz', 'GET, HEAD'],
])('%s %s is a 405 problem', async (method, path, allowed) => {
  const response = await call(path, { method });
  expect(response.headers.get('allow')).toBe(allowed);
  await expectProblem(response, 405, 'method-not-allowed');
});

test('what the framework refuses is a problem too', async () => {
  await expectProblem(await call('/v1/%zz'), 400, 'bad-request');
  await expectProblem(
    await call('/healthz', { headers: { Cookie: 'a'.repeat(20_000) } }),
    431,
    'bad-request',
  );
  const socket = connect(Number(new URL(service.url).port), '127.0.0.1');
  socket.write('hello\r\n\r\n');
  expect(await text(socket)).toMatch(/^HTTP\/1.1 400 .*problem\+json.*"code":"bad-request"/s);
});
