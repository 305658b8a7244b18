import { expect, test } from 'vitest';
import { checkerPng, rotatedJpeg } from '../routes/service.ts';
import { workspace } from './built-cli.ts';

test('info describes each file, and goes on after a bad one', async () => {
  const { run } = workspace({ 'notes.txt': 'not an image', 'a.png': await checkerPng(8) });
  expect(await run('info notes.txt a.png')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^a.png\n +type +png\n +size +8×8\n +format +rgba8unorm\n/),
    stderr: expect.stringContaining('notes.txt'),
  });
});

test('info --json', async () => {
  const { stdout } = await workspace().run('info - --json', { stdin: await rotatedJpeg() });
  expect(JSON.parse(stdout)).toMatchObject({ fileType: 'jpeg', width: 8, hasAlpha: false, orientation: 6 });
});
