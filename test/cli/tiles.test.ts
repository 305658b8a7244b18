import { expect, test } from 'vitest';
import { pngOf } from '../support/engine.ts';
import { workspace } from './built-cli.ts';

test('tiles writes raw float32 beside its input', async () => {
  const { run, read } = workspace({
    'a.png': pngOf(2, [
      [255, 0, 0, 255],
      [255, 255, 0, 255],
    ]),
  });
  const { status, stderr } = await run('tiles a.png --blocks 2 --reduction sum,average --backend reference');
  expect(status, stderr).toBe(0);
  expect([...new Float32Array(Uint8Array.from(read('a.raw')).buffer)]).toEqual([2, 0.5]);
});
