import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useService } from '../routes/service.ts';
import { publicNames } from './public-names.ts';

const service = await useService();

test('every export, flag, setting, route, option, value, metric and manifest key of a4418a1 is still there', async () => {
  const released = readFileSync(new URL('a4418a1/names.txt', import.meta.url), 'utf8')
    .trim()
    .split('\n');
  const current = new Set(await publicNames(process.cwd(), service.url));
  expect(released.length).toBeGreaterThan(1000);
  expect(released.filter((name) => !current.has(name))).toEqual([]);
});
