import { expect, it } from 'vitest';
import { expectProblem, formOf, ktx2Of, useService } from './service.ts';

const service = await useService();

const image = Uint8Array.of(1, 2, 3);
const post = (query, body) =>
  fetch(`${service.url}/v1/convolve?rawFormat=r8uint&rawWidth=3&rawHeight=1&wrap=repeat${query}`, {
    method: 'POST',
    body,
  });

it.each([
  ['the query', '&kernel=[[0,0,2]]', image],
  ['the spec', '', formOf(['spec', '{"kernel": [[0, 0, 2]]}'], ['image', image])],
  ['a part', '', formOf(['kernel', '[[0, 0, 2]]'], ['image', image])],
])('takes a kernel in %s', async (_, query, body) => {
  const { levels } = await ktx2Of(await post(query, body));
  expect([...levels[0].levelData]).toEqual([6, 2, 4]);
});

it('answers an even kernel with 400', async () =>
  expectProblem(await post('&kernel=[[1,1]]', image), 400, 'bad-option', /even side/));
