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

test('info gives the stored format, the bytes, the levels and the recipe of a compressed file', async () => {
  const { run } = workspace({ 'a.png': await checkerPng(8) });
  await run('mips a.png --format bc1 --zstd 3 --levels 2 --backend cpu');
  const { stdout } = await run('info a.ktx2');
  expect(stdout).toMatch(/format +bc1-rgba-unorm-srgb, zstd\n +read as +rgba8unorm-srgb\n +levels +2 of 4\n/);
  expect(stdout).toMatch(/on the GPU +40 bytes\n +recipe +texkiln.mips\/1\+bc1\/\d+ role=color /);
  expect(stdout).toMatch(/ 0 +8×8 +\d+ +32\n +1 +4×4 +\d+ +8\n$/);
});

test('info --json', async () => {
  const { stdout } = await workspace().run('info - --json', { stdin: await rotatedJpeg() });
  expect(JSON.parse(stdout)).toMatchObject({ fileType: 'jpeg', width: 8, hasAlpha: false, orientation: 6 });
});
