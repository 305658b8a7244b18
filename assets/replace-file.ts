// Writing by rename: a reader sees the old file or the new one, whenever the writer dies.

import { randomUUID } from 'node:crypto';
import { createWriteStream, openSync, readdirSync, rmSync, statSync } from 'node:fs';
import { chmod, lstat, mkdir, readlink, realpath, rename, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { digestOf } from './digest.ts';
import { ignoreMissing } from './file-error.ts';

export type Chunks = Iterable<Uint8Array | string> | AsyncIterable<Uint8Array>;

/** Lets several chunks go in one system call. */
const WRITE_WINDOW_BYTES = 2 ** 24;
const HOST = digestOf(hostname()).slice(0, 8);
const TEMPORARY_NAME = /^\.texkiln-(?<host>[\da-f]{8})-(?<pid>\d+)-[\da-f-]{36}\.tmp$/;
/** A process on another host cannot be asked whether it lives. */
const ABANDONED_AFTER_MS = 3_600_000;

const unfinished = new Set<string>();
let watching = false;

function removeUnfinished(): void {
  for (const path of unfinished) rmSync(path, { force: true });
}

function cleanUpOnExit(): void {
  if (watching) return;
  watching = true;
  process.once('exit', removeUnfinished);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      removeUnfinished();
      // Dying of the signal, not exiting, is what stops a shell loop around us.
      process.kill(process.pid, signal);
    });
  }
}

/** Unlike `realpath`, also follows a link whose target does not exist yet. */
async function followLinks(path: string): Promise<string> {
  const stats = await lstat(path).catch(ignoreMissing);
  if (!stats?.isSymbolicLink()) return path;
  return followLinks(resolve(await realpath(dirname(path)), await readlink(path)));
}

export function temporaryIn(folder: string): string {
  return join(folder, `.texkiln-${HOST}-${process.pid}-${randomUUID()}.tmp`);
}

export function isTemporary(name: string): boolean {
  return TEMPORARY_NAME.test(name);
}

/**
 * Makes missing folders, writes through links and keeps permissions. `approve` sees the whole file under its
 * temporary name, and says whether it is to take the old one's place.
 */
export async function replaceFile(
  name: string,
  chunks: Chunks,
  approve?: (temporary: string) => Promise<boolean>,
): Promise<void> {
  const existing = await stat(name).catch(ignoreMissing);
  if (existing && !existing.isFile()) throw new Error('it is not a plain file');
  const path = await followLinks(name);
  await mkdir(dirname(path), { recursive: true });
  const temporary = temporaryIn(dirname(path));
  cleanUpOnExit();
  // Opened synchronously, so that no signal handler runs between creating the file and recording it.
  const fd = openSync(temporary, 'wx');
  unfinished.add(temporary);
  try {
    await pipeline(chunks, createWriteStream(temporary, { fd, highWaterMark: WRITE_WINDOW_BYTES }));
    if (existing) await chmod(temporary, existing.mode);
    if (!approve || (await approve(temporary))) await rename(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
    unfinished.delete(temporary);
  }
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
