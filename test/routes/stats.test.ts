import { expect, test } from 'vitest';
import { checkerPng, useService } from './service.ts';

const service = await useService();

test('POST /v1/stats answers with JSON', async () => {
  const response = await fetch(`${service.url}/v1/stats?verify=true&bins=2`, {
    method: 'POST',
    body: await checkerPng(8),
  });
  expect(response.headers.get('content-type')).toMatch(/^application\/json/);
  expect(response.headers.get('texkiln-verify')).toBe('pass');
  expect(await response.json()).toMatchObject({ layers: [{ texels: 64, variance: [0.25, 0.25, 0.25, 0] }] });
});
