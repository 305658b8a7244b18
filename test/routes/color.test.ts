import { expect, test } from 'vitest';
import { COLORANTS, lutProfile, matrixProfile, SRGB_CURVE } from '../../fixtures/icc.ts';
import { pngOf } from '../support/engine.ts';
import { expectProblem, formOf, ktx2Of, useService } from './service.ts';

const service = await useService();

const RED = pngOf(1, [[255, 0, 0, 77]]);
const post = (query, body) => fetch(`${service.url}/v1/color${query}`, { method: 'POST', body });

test('a named space and its profile give the same texels and primaries', async () => {
  const form = formOf(['image', RED], ['to', matrixProfile(COLORANTS.p3, [SRGB_CURVE])]);
  for (const response of [await post('?to=Display-P3', RED), await post('', form)]) {
    const { levels, dataFormatDescriptor } = await ktx2Of(response);
    expect([[...levels[0].levelData], dataFormatDescriptor[0].colorPrimaries]).toEqual([
      [234, 51, 35, 77],
      10,
    ]);
  }
});

test('a LUT-based profile is declined with the reason', async () => {
  const response = await post('', formOf(['image', RED], ['to', lutProfile(COLORANTS.srgb)]));
  await expectProblem(response, 415, 'unsupported-file', /LUT-based/);
});
