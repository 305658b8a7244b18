// Files that are still being written. Their names say whose they are, so that those of a dead process can go.

import { openSync, readdirSync, rmSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { onExit, signals } from 'signal-exit';

const HOST = crc32(hostname()).toString(16).padStart(8, '0');
const TEMPORARY_NAME = /^\.texkiln-(?<host>[\da-f]{8})-(?<pid>\d+)-[\da-f-]+\.tmp$/;
/** A process on another host cannot be asked whether it lives. */
const ABANDONED_AFTER_MS = 3_600_000;

const unfinished = new Set<string>();
let watching = false;

export function temporaryIn(folder: string): string {
  const unique = Math.floor(Math.random() * 2 ** 52).toString(16);
  return join(folder, `.texkiln-${HOST}-${process.pid}-${unique}.tmp`);
}

export function removeTemporary(path: string): void {
  // Node waits for a file that Windows holds only if the removal is recursive.
  if (statSync(path, { throwIfNoEntry: false }))
    rmSync(path, { force: true, recursive: true, maxRetries: 5 });
  unfinished.delete(path);
}

function cleanUpOnExit(): void {
  if (watching) return;
  watching = true;
  onExit(() => unfinished.forEach(removeTemporary));
  // signal-exit ends the process on a signal that nothing else hears. A file over `ulimit -f` must fail only its write.
  if (signals.includes('SIGXFSZ')) process.on('SIGXFSZ', () => undefined);
}

/** Synchronous, so that no signal handler runs between creating the file and recording it. */
export function openTemporary(folder: string): { path: string; fd: number } {
  const path = temporaryIn(folder);
  cleanUpOnExit();
  const fd = openSync(path, 'wx');
  unfinished.add(path);
  return { path, fd };
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** Removes the temporary files that killed processes left in a folder. */
export function removeAbandoned(folder: string): void {
  try {
    for (const name of readdirSync(folder)) {
      const owner = TEMPORARY_NAME.exec(name)?.groups;
      if (!owner) continue;
      const path = join(folder, name);
      const dead = owner.host === HOST && !isAlive(Number(owner.pid));
      if (dead || Date.now() - statSync(path).ctimeMs > ABANDONED_AFTER_MS) rmSync(path, { force: true });
    }
  } catch {
    // The folder is not there yet, or is not ours to change. A write to it will say so.
  }
}
