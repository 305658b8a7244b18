import { expect, test } from 'vitest';
import { checkerPng } from '../routes/service.ts';
import { workspace } from './built-cli.ts';

test('stats prints its JSON, or writes it where -o says', async () => {
  const { run, read } = workspace({ 'checker.png': await checkerPng(8) });
  const printed = await run('stats checker.png --role color --bins 0');
  expect(printed.status).toBe(0);
  expect(JSON.parse(printed.stdout).layers).toMatchObject([{ texels: 64, mean: [0.5, 0.5, 0.5, 1] }]);
  await run('stats checker.png --role color --bins 0 -o figures.json');
  expect(read('figures.json').toString()).toBe(printed.stdout);
});
