import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, lstatSync, symlinkSync, watch } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { writeOutput } from '../../cli/output-files.ts';
import { checkerPng } from '../routes/service.ts';
import { validKtx2 } from '../support/ktx.ts';
import { workspace } from './built-cli.ts';

const png = await checkerPng(8);

test('a write that fails half-way leaves the old file and nothing else', async () => {
  const { path, list, read } = workspace({ 'a.ktx2': 'old' });
  function* failing() {
    yield new Uint8Array(100);
    throw new Error('no more');
  }
  await expect(writeOutput(path('a.ktx2'), failing())).rejects.toThrow(/cannot write .*a.ktx2: no more/);
  expect(list()).toEqual(['a.ktx2']);
  expect(read('a.ktx2').toString()).toBe('old');
});

describe.skipIf(process.platform === 'win32')('on POSIX', () => {
  test('a replaced file keeps its permissions', async () => {
    const { path } = workspace({ a: 'old' });
    chmodSync(path('a'), 0o600);
    await writeOutput(path('a'), [png]);
    expect(lstatSync(path('a'))).toMatchObject({ mode: 0o100600, size: png.length });
  });

  test.each(['old', 'missing'])('a link to a file that is %s is written through', async (target) => {
    const { path, read } = workspace({ old: 'old' });
    symlinkSync(target, path('link'));
    await writeOutput(path('link'), [png]);
    expect(lstatSync(path('link')).isSymbolicLink()).toBe(true);
    expect(read(target)).toEqual(png);
  });

  test('a link to the input is refused', async () => {
    const { path, run } = workspace({ 'a.png': png });
    symlinkSync('a.png', path('b.ktx2'));
    expect(await run('mips a.png -o b.ktx2')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('overwritten'),
    });
  });

  test('a named pipe is written to, not replaced', async () => {
    const { path, run } = workspace({ 'a.png': png });
    execFileSync('mkfifo', [path('pipe')]);
    const [bytes] = await Promise.all([readFile(path('pipe')), run('mips a.png -o pipe')]);
    expect(validKtx2(bytes).pixelWidth).toBe(8);
    expect(lstatSync(path('pipe')).isFIFO()).toBe(true);
  });

  test('a closed pipe is a failure with one line', async () => {
    const child = workspace({ 'a.png': png }).start('mips a.png -o -');
    child.stdout.destroy();
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    expect([status, stderr]).toEqual([1, 'texkiln: cannot write standard output: broken pipe\n']);
  });

  test('Ctrl-C while writing leaves no temporary file', async () => {
    const { path, start, list } = workspace({ 'a.png': await checkerPng(2048) });
    const watcher = watch(path('.'));
    const child = start('mips a.png --format rgba32float');
    const [, name] = await once(watcher, 'change');
    child.kill('SIGINT');
    watcher.close();
    await once(child, 'exit');
    expect(name).toMatch(/\.tmp$/);
    // On a busy machine the signal may come after the rename.
    expect(list().filter((file) => file !== 'a.ktx2')).toEqual(['a.png']);
  });
});

test.each([
  'compare a.png a.png --junit a.png/r.xml',
  'verify --op hiz --depth standard a.png --backend cpu --junit a.png/r.xml',
  'verify --suite --backend cpu --filter mips/r8unorm/area/3x5 --report a.png/r.json',
])('a report file that cannot be written leaves --json one verdict: %s', async (line) => {
  const { status, stdout, stderr } = await workspace({ 'a.png': png }).run(`${line} --json`);
  expect([status, JSON.parse(stdout).status]).toEqual([1, 'pass']);
  expect(stderr).toContain('cannot write a.png/r.');
});

test.each([
  ['extract a.png --out-dir .', 'a.png is an input'],
  ['compare a.png a.png --junit out --difference out', 'out is named twice'],
])('%s says what would be overwritten', async (line, message) => {
  expect(await workspace({ 'a.png': png }).run(line)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});
