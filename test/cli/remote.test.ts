import { expect, test } from 'vitest';
import { checkerPng, rotatedJpeg, useService } from '../routes/service.ts';
import { workspace } from './built-cli.ts';

const TEXKILN_API_KEY = 'a-key-that-is-long-enough-0123456789';
const FILES = {
  'art/wood_normal.png': await checkerPng(8),
  'art/sm"all.png': await checkerPng(4),
  'art/turned.jpg': await rotatedJpeg(),
  'art/notes.txt': 'this is not an image',
};

const service = await useService({}, { apiKeys: [TEXKILN_API_KEY] });

async function outcomeOf(line, env) {
  const { run, list, read } = workspace(FILES);
  const { status, stdout, stderr } = await run(line, { env });
  const made = list().filter((name) => name.endsWith('.ktx2'));
  // Tasks overlap, so their lines come in any order.
  const lines = (stdout + stderr)
    .replace(/"timings": {[^}]*}/, '')
    .split('\n')
    .toSorted();
  return { status, lines, files: made.map((name) => [name, read(name)]) };
}

test.each([
  [1, 'mips art/wood_normal.png art/notes.txt --out-dir out --verify'],
  [0, 'mips art/wood_normal.png art/turned.jpg --array --json'],
  [2, 'mips art/wood_normal.png --only-level 9'],
  [1, 'mips art/wood_normal.png art/sm"all.png --array'],
])('exit status %i, files and messages are those of a local run: %s', async (status, line) => {
  const local = await outcomeOf(line);
  expect(await outcomeOf(`${line} --server ${service.url}`, { TEXKILN_API_KEY })).toEqual(local);
  expect(local.status).toBe(status);
});

test('TEXKILN_SERVER is the default, and an empty --server runs here', async () => {
  const { run } = workspace(FILES);
  const env = { TEXKILN_SERVER: service.url };
  expect(await run('mips art/turned.jpg', { env })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/needs an API key.*TEXKILN_API_KEY/),
  });
  expect(await run('mips art/turned.jpg --server=', { env })).toMatchObject({ status: 0 });
});
