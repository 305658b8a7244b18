import { expect, test } from 'vitest';
import { pngOf } from '../support/engine.ts';
import { validKtx2 } from '../support/ktx.ts';
import { workspace } from './built-cli.ts';

test('update takes the path of a chain, and reports what it rewrote', async () => {
  const black = [0, 0, 0, 255];
  const { run, read } = workspace({
    'a.png': pngOf(2, [black, black]),
    'dot.png': pngOf(1, [[255, 0, 0, 255]]),
  });
  await run('mips a.png');
  const { status, stdout, stderr } = await run('update dot.png --chain a.ktx2 --rect 1,0 -o b.ktx2 --json');
  expect(status, stderr).toBe(0);
  expect([...validKtx2(read('b.ktx2')).levels[1].levelData]).toEqual([188, 0, 0, 255]);
  expect(JSON.parse(stdout).figures.regions.map(({ x }) => x)).toEqual([1, 0]);
});
