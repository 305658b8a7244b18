import { expect, test } from 'vitest';
import { createClient } from '../../client/index.ts';
import { pngOf } from '../support/engine.ts';
import { expectProblem, formOf, useService } from './service.ts';

const { url, engine } = await useService();
const [a, b] = [100, 110].map((value) => pngOf(1, [[value, value, value, 255]]));
const post = (query, body, headers = {}) =>
  fetch(`${url}/v1/compare${query}`, { method: 'POST', body, headers });

test('answers 200 with the verdict, as JSON or as the difference image', async () => {
  const form = formOf(['image', a], ['image', b], ['spec', '{"maxError":9}']);
  const response = await post('?minPsnr=20', form);
  expect([response.status, await response.json()]).toMatchObject([
    200,
    { status: 'fail', maxError: 10, failures: [{ check: 'maxError' }] },
  ]);
  const { headers } = await post('', form, { accept: 'image/png' });
  expect([headers.get('content-type'), headers.get('texkiln-compare')]).toEqual(['image/png', 'fail']);
  await expectProblem(await post('?maxError=3', form), 400, 'bad-option', /maxError differs/);
  await expectProblem(await post('', a), 400, 'bad-request', /two "image" parts/);
});

test("the client gives the library's report", async () => {
  const options = { minSsim: 0.5, difference: true };
  const { difference, ...local } = await engine.compare(options, [a, b]);
  const remote = await createClient({ url }).compare(options, [a, b]);
  expect(remote).toEqual({ ...local, difference: { ...difference, png: new Uint8Array(difference.png) } });
});
