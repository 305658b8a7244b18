import { expect, test } from 'vitest';
import { png } from '../assets/project.ts';
import { validKtx2 } from '../support/ktx.ts';
import { workspace } from './built-cli.ts';

const TINY_BUDGET = { TEXKILN_MEMORY_BUDGET: '1', TEXKILN_THREADS: '4' };

test('jobs over the memory budget run one at a time, so a quick one does not pass a slow one', async () => {
  const { run, ktx2 } = workspace({ 'slow.png': png(1, 1024), 'quick.png': png(2) });
  const { status, stdout } = await run('mips slow.png quick.png --out-dir out --verify', {
    env: TINY_BUDGET,
  });
  expect([status, stdout.match(/\w+(?=\.ktx2)/g)]).toEqual([0, ['slow', 'quick']]);
  expect(ktx2('out/slow.ktx2').pixelWidth).toBe(1024);
});

test('standard input is taken whatever the budget', async () => {
  const { bytes } = await workspace().run('mips -', { stdin: png(1, 1024), env: TINY_BUDGET });
  expect(validKtx2(bytes).pixelWidth).toBe(1024);
});

test('a wrong budget is a usage error', async () => {
  const { run } = workspace({ 'a.png': png(1) });
  expect(await run('mips a.png', { env: { TEXKILN_MEMORY_BUDGET: 'lots' } })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('TEXKILN_MEMORY_BUDGET cannot be "lots"'),
  });
});
