import { expect, test } from 'vitest';
import { createClient } from '../../client/index.ts';
import { checkerPng, expectProblem, formOf, ktx2Of, useService } from './service.ts';

const service = await useService();
const post = (path, body?, headers = {}) =>
  fetch(`${service.url}/v1/${path}`, { method: 'POST', body, headers });

test('brdf takes an empty body or a form with only a spec, and has an ETag for each size', async () => {
  const bare = await post('brdf?size=8');
  const table = await ktx2Of(bare);
  expect(table.pixelWidth).toBe(8);
  expect(await ktx2Of(await post('brdf', formOf(['spec', '{"size": 8}'])))).toEqual(table);
  const held = { 'If-None-Match': bare.headers.get('etag') };
  expect((await post('brdf?size=8', undefined, held)).status).toBe(304);
  expect((await ktx2Of(await post('brdf?size=4', undefined, held))).pixelWidth).toBe(4);
  expect(await (await post('verify?op=brdf&size=8&backend=cpu')).json()).toMatchObject({ status: 'pass' });
});

test.each(['brdf', 'verify?op=brdf'])('%s refuses an image', async (path) => {
  const png = await checkerPng(2);
  for (const body of [png, formOf(['image', png])])
    await expectProblem(await post(path, body), 400, 'bad-request', /brdf takes no input; send no file/);
});

test('the client runs and verifies it with an empty list', async () => {
  const client = createClient({ url: service.url });
  const job = { op: 'brdf', size: 8, backend: 'cpu' } as const;
  const local = await service.engine.run(job, [], {});
  expect(Buffer.compare((await client.run(job, [])).bytes(), local.bytes())).toBe(0);
  expect((await client.verify(job, [])).status).toBe('pass');
});

test('OpenAPI asks for no body and no image', async () => {
  const { paths } = await (await fetch(`${service.url}/openapi.json`)).json();
  const { required, content } = paths['/v1/brdf'].post.requestBody;
  expect([required, Object.keys(content)]).toEqual([false, ['multipart/form-data']]);
  expect(Object.keys(content['multipart/form-data'].schema.properties)).toEqual(['spec']);
});
