import { expect, test } from 'vitest';
import { INPUT_TYPES } from '../../codecs/readers.ts';
import { makeBombs } from '../../fixtures/bombs.ts';
import { useService } from '../routes/service.ts';

const bombs = await makeBombs();
const service = await useService({}, { memoryBudget: 2 ** 26 });

test('there is one for every input type', () => {
  expect(new Set(bombs.map(({ fileType }) => fileType))).toEqual(new Set(INPUT_TYPES));
});

test.each(bombs)('$fileType with $trick is refused', async ({ bytes, options }) => {
  const response = await service.post(`?${new URLSearchParams(options)}`, bytes);
  expect([400, 413, 415, 422]).toContain(response.status);
  expect(process.resourceUsage().maxRSS * 1024).toBeLessThan(2 ** 29);
});
