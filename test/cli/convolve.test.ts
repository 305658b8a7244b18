import { expect, it } from 'vitest';
import { workspace } from './built-cli.ts';

const RAW = 'in.raw --raw-format r8uint --raw-width 3 --raw-height 1';
const files = { 'in.raw': Uint8Array.of(1, 2, 3), 'k.json': '[[0, 0, 2]]\n', 'even.json': '[[1, 1]]' };

it.each(['k.json', '[[0,0,2]]'])('convolves with --kernel %s', async (kernel) => {
  const folder = workspace(files);
  const { stdout } = await folder.run(`convolve ${RAW} --kernel ${kernel} --wrap repeat -o out.ktx2 --json`);
  expect(stdout).toMatch(/"strategy": "direct"/);
  expect([...folder.ktx2('out.ktx2').levels[0].levelData]).toEqual([6, 2, 4]);
});

it('names the fault of a kernel file, and writes nothing', async () => {
  const folder = workspace(files);
  const { status, stderr } = await folder.run(`convolve ${RAW} --kernel even.json -o out.ktx2`);
  expect(status).not.toBe(0);
  expect(stderr).toMatch(/an even side has no centre/);
  expect(folder.list()).not.toContain('out.ktx2');
});
