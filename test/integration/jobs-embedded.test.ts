import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { filesIn, MIPS, temporaryFolder, until } from '../jobs/client.ts';
import { startProcess, useLongBatch } from '../jobs/processes.ts';
import { kill } from '../../fixtures/services/programs.ts';
import { checkerPng, expectProblem } from '../routes/service.ts';

const long = useLongBatch();
const count = (folder, pattern) => filesIn(folder).filter((path) => pattern.test(path)).length;

test('a server that is killed mid-item, or just after its 202, loses nothing', async () => {
  const folder = temporaryFolder();
  const env = { TEXKILN_DATA_DIR: folder };
  const first = await startProcess('serve', env);
  const early = await long.submit(first);
  await until(async () => {
    first.child.kill('SIGCONT');
    await first.state(early);
    first.child.kill('SIGSTOP');
    const finished = count(folder, /outcomes.\d/);
    expect(finished).toBeGreaterThan(0);
    expect(count(folder, /attempts.\d/)).toBeGreaterThan(finished);
  });
  await kill(first.child);

  const second = await startProcess('serve', env);
  const late = await long.submit(second);
  await kill(second.child);

  const third = await startProcess('serve', env);
  for (const path of [early, late]) await long.expectWhole(third, path);
  expect(count(folder, /attempts.\d+-1$/)).toBeGreaterThan(0);
  expect(await kill(third.child, 'SIGTERM')).toBe(0);
});

test('an item during which the process dies three times fails, and its neighbour succeeds', async () => {
  const folder = temporaryFolder();
  const env = { TEXKILN_DATA_DIR: folder, TEXKILN_JOB_CONCURRENCY: '1' };
  const kernel = Array.from({ length: 63 }, () => Array.from({ length: 63 }, () => 1));
  const spec = [
    { op: 'convolve', backend: 'reference', kernel, inputs: [0] },
    { ...MIPS, inputs: [0] },
  ];
  let server = await startProcess('serve', env);
  const path = await server.submit(spec, [['a.png', await checkerPng(1024)]]);
  for (const attempts of [1, 2, 3]) {
    await until(() => expect(count(folder, /attempts.0-/)).toBe(attempts));
    await kill(server.child);
    server = await startProcess('serve', env);
  }
  expect((await server.finished(path)).items).toMatchObject([
    { status: 'failed', error: { detail: expect.stringContaining('died 3 times') } },
    { status: 'succeeded' },
  ]);
});

test('a full disk gives a clear error, and harms no earlier result', async () => {
  const folder = temporaryFolder();
  const mounted = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=512k', 'tmpfs', folder]).status === 0;
  if (mounted) onTestFinished(() => void execFileSync('umount', ['--lazy', folder]));
  const server = await startProcess('serve', { TEXKILN_DATA_DIR: folder });
  // Where mounting is not allowed, a limit on the size of a file stands in.
  if (!mounted) execFileSync('prlimit', [`--pid=${server.child.pid}`, `--fsize=${512 << 10}`]);
  console.log(`The disk is filled by ${mounted ? 'a small tmpfs' : 'a file size limit'}.`);
  const small = [['small.png', await checkerPng(8)]];
  const earlier = await server.submit(MIPS, small);
  const [{ result }] = (await server.finished(earlier)).items;
  const bytes = await server.bytes(result.url);

  const large = [['large.png', await checkerPng(512, 0)]];
  await expectProblem(await server.post(MIPS, large), 507, 'storage-full', /disk .* full.*TEXKILN_DATA_DIR/);
  const inflating = await server.submit(MIPS, [['inflating.png', await checkerPng(512)]]);
  expect((await server.finished(inflating)).items[0].error.code).toBe('storage-full');
  if (mounted) {
    const filler = join(folder, 'filler');
    expect(() => writeFileSync(filler, new Uint8Array(1 << 20))).toThrow(/ENOSPC/);
    await expectProblem(await server.post(MIPS, small), 507, 'storage-full');
    expect((await server.delete(inflating)).status).toBe(204);
    rmSync(filler);
  }

  expect(await server.bytes(result.url)).toEqual(bytes);
  expect((await server.finished(await server.submit(MIPS, small))).status).toBe('succeeded');
  await until(() => expect(count(folder, /[\\/]\.[^\\/]+$/)).toBe(0));
});
