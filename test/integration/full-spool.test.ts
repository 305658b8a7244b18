import { spawn, spawnSync } from 'node:child_process';
import { on } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { workspace } from '../cli/built-cli.ts';
import { checkerPng, expectProblem, formOf, ktx2Of } from '../routes/service.ts';

/** Runs a command with a disk of 1 MiB over `folder`, which only that command sees. */
function onSmallDisk(folder, ...command) {
  const script = 'mount -t tmpfs -o size=1m tmpfs "$0" && exec "$@"';
  return ['--user', '--map-root-user', '--mount', 'sh', '-c', script, folder, ...command];
}

test('a full spool disk is 507, and the room comes back', async ({ skip }) => {
  const folder = workspace().path('.');
  skip(spawnSync('unshare', onSmallDisk(folder, 'true')).status !== 0, 'needs user namespaces');
  const env = { ...process.env, HOST: '127.0.0.1', PORT: '0', TEXKILN_SPOOL_DIR: folder };
  const child = spawn('unshare', onSmallDisk(folder, process.execPath, 'dist/texkiln.cjs', 'serve'), { env });
  onTestFinished(() => void child.kill('SIGKILL'));
  let url;
  for await (const [line] of on(createInterface(child.stdout), 'line')) {
    url = /listening on ([^"]+)/.exec(line)?.[1];
    if (url) break;
  }
  const post = (body) => fetch(`${url}/v1/mips`, { method: 'POST', body });

  const tooLarge = await checkerPng(800, 0);
  for (const body of [tooLarge, formOf(['image', tooLarge])])
    await expectProblem(await post(body), 507, 'storage-full', /TEXKILN_SPOOL_DIR/);
  expect((await ktx2Of(await post(await checkerPng(500, 0)))).pixelWidth).toBe(500);
});
