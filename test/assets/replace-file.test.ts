import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { replaceFile } from '../../assets/replace-file.ts';
import { CLI, workspace } from '../cli/built-cli.ts';
import { png } from './project.ts';

test('chunks that are empty, short or long arrive whole and in order', async () => {
  const { path, read } = workspace();
  const chunks = Array.from({ length: 3000 }, (_, index) =>
    Buffer.alloc(index % 100 ? (index % 3) * 12_000 : 300_000, index),
  );
  await replaceFile(path('new/a'), chunks);
  expect(read('new/a').equals(Buffer.concat(chunks))).toBe(true);
});

test.skipIf(process.platform === 'win32').each([64, 256])(
  'a write of %i² that is cut short fails, and leaves the old file',
  (side) => {
    const { path, read, list } = workspace({ 'a.png': png(1, side), 'a.ktx2': 'old' });
    const limited = ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, CLI, 'mips', 'a.png'];
    expect(spawnSync('sh', limited, { cwd: path('.'), encoding: 'utf8' })).toMatchObject({
      status: 1,
      stderr: 'texkiln: cannot write a.ktx2: file too large\n',
    });
    expect([list(), read('a.ktx2').toString()]).toEqual([['a.ktx2', 'a.png'], 'old']);
  },
);
