import { win32 } from 'node:path';
import { expect, test } from 'vitest';
import { splitPattern } from '../../cli/patterns.ts';
import { png, project } from '../assets/project.ts';

test.each([
  ['art\\*.png', ['art', '*.png']],
  ['C:\\Art (old)\\**\\[a]?.png', ['C:\\Art (old)', '**/\\[a\\]?.png']],
  ['C:/art/*/px.png', ['C:/art', '*/px.png']],
  ['\\\\server\\share\\*.png', ['\\\\server\\share\\', '*.png']],
  ['\\\\?\\C:\\art\\a.png', undefined],
  ['art\\[a].png', undefined],
])('on Windows, %s is %j', (pattern, expected) => {
  expect(splitPattern(pattern, win32)).toEqual(expected);
});

test('a pattern that no shell has expanded gives its files in natural order', async () => {
  const { run, reds } = project({ '[a]/(p)10.png': png(10), '[a]/(p)2.PNG': png(2), '[a]/p3.png': png(3) });
  expect(await run('mips [a]/(p)*.png --array -o a.ktx2')).toMatchObject({ status: 0 });
  expect(reds('a.ktx2')).toEqual([2, 10]);
  expect(await run('info [a]/p?.png *.tga')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('p3.png'),
    stderr: expect.stringContaining('cannot read *.tga'),
  });
});
