import { expect, test } from 'vitest';
import { checkerPng, useService } from './service.ts';

const service = await useService();

test('block sums come as raw float32, with their sizes in a header', async () => {
  const url = `${service.url}/v1/tiles?blocks=2,4&reduction=sum&format=r32float&backend=reference`;
  const response = await fetch(url, { method: 'POST', body: await checkerPng(3) });
  expect([...new Float32Array(await response.arrayBuffer())]).toEqual([2, 1, 1, 0, 4]);
  expect(JSON.parse(response.headers.get('texkiln-levels'))).toEqual([
    { width: 2, height: 2, layers: 1, offset: 0, byteLength: 16 },
    { width: 1, height: 1, layers: 1, offset: 16, byteLength: 4 },
  ]);
});
