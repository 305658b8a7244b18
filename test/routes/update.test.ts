import { expect, test } from 'vitest';
import { pngOf } from '../support/engine.ts';
import { checkerPng, expectProblem, formOf, ktx2Of, useService } from './service.ts';

const service = await useService();

const WHITE = pngOf(1, [[255, 255, 255, 255]]);
const post = (query, body) => fetch(`${service.url}/v1/update${query}`, { method: 'POST', body });

test('the chain is a part beside the new texels', async () => {
  const chain = await (await service.post('?role=data', await checkerPng(2))).arrayBuffer();
  const { levels } = await ktx2Of(await post('?rect=1,1', formOf(['chain', chain], ['image', WHITE])));
  expect([...levels[1].levelData]).toEqual([191, 191, 191, 255]);
});

test('without a chain, the answer says how to give one', async () => {
  await expectProblem(await post('?rect=1,1', WHITE), 400, 'bad-request', /part named chain/);
});
