import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { validKtx2 } from '../support/ktx.ts';

export const CLI = fileURLToPath(new URL('../../dist/texkiln.cjs', import.meta.url));

/** A temporary folder with these files, in which the built command runs. It goes when the test ends. */
export function workspace(files: Record<string, Uint8Array | string> = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'texkiln-cli-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const path = (name) => join(cwd, name);
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), bytes);
  }

  function start(line, env = {}) {
    const child = spawn(process.execPath, [CLI, ...line.split(' ').filter(Boolean)], {
      cwd,
      env: { ...process.env, ...env },
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    return child;
  }

  async function run(line, { stdin, env }: { stdin?: Uint8Array; env?: object } = {}) {
    const child = start(line, env);
    child.stdin.end(stdin);
    const [bytes, stderr, [status]] = await Promise.all([
      buffer(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { status, bytes, stdout: bytes.toString(), stderr };
  }

  return {
    path,
    start,
    run,
    list: () => readdirSync(cwd, { recursive: true, encoding: 'utf8' }).toSorted(),
    read: (name) => readFileSync(path(name)),
    ktx2: (name) => validKtx2(readFileSync(path(name))),
  };
}
