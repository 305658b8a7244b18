import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { digestOnThread } from '../../assets/digest-threads.ts';
import { digestOfFile } from '../../assets/digest.ts';
import { FileError } from '../../assets/file-error.ts';
import { workspace } from '../cli/built-cli.ts';

test('a digest is the SHA-256 of the file, on threads too, and a failure spoils no other answer', async () => {
  const files = [2 ** 18 + 1, 2 ** 19, 70_000].map((length) => Buffer.alloc(length, 'seven b'));
  const expected = files.map((bytes) => createHash('sha256').update(bytes).digest('hex'));
  const { path } = workspace(Object.fromEntries(files.entries()));
  const missing = digestOnThread(path('gone'), true).catch(
    (cause) => new FileError('read it', cause).message,
  );
  const answers = await Promise.all(files.map((_, index) => digestOnThread(path(`${index}`), index === 2)));
  expect(answers.map(({ digest }) => digest)).toEqual(expected);
  expect(files[2].equals(answers[2].bytes)).toBe(true);
  expect(await missing).toBe('cannot read it: no such file or directory');
  expect(await digestOfFile(path('0'))).toBe(expected[0]);
});
