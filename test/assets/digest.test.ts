import { createHash } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { hashFile } from '../../assets/digest.ts';
import { FileError } from '../../assets/file-error.ts';
import { workspace } from '../cli/built-cli.ts';
import { engineWith } from './project.ts';

test('a digest is the SHA-256 of the file, on a thread too, and a failure there keeps its cause', async () => {
  const files = [2 ** 16, 2 ** 18 + 1].map((length) => Buffer.alloc(length, 'seven b'));
  const { path } = workspace(Object.fromEntries(files.entries()));
  const engine = engineWith();
  onTestFinished(() => engine.close());
  for (const [index, bytes] of files.entries()) {
    const digest = createHash('sha256').update(bytes).digest('hex');
    expect(await hashFile(engine, path(`${index}`), false)).toEqual({ digest });
    const kept = await hashFile(engine, path(`${index}`), true);
    expect([kept.digest, bytes.equals(kept.bytes)]).toEqual([digest, true]);
  }

  const { threads } = await engine.open();
  const cause = await threads
    .use((thread) => thread.call('digestFile', [path('gone'), true]))
    .catch((error) => error);
  expect(new FileError('read it', cause).message).toBe('cannot read it: no such file or directory');
});
