import { randomUUID } from 'node:crypto';
import { createWriteStream, openSync, rmSync } from 'node:fs';
import { chmod, lstat, mkdir, readlink, realpath, rename, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { FileError } from './failures.ts';
import { STANDARD_STREAM } from './input-files.ts';

type Chunks = Iterable<Uint8Array>;

/** Lets several chunks go in one system call. */
const WRITE_WINDOW_BYTES = 2 ** 24;
/** Names of files that this process was handed already open. */
const OPEN_DESCRIPTOR = /^\/(dev|proc\/self)\/fd\/\d+$|^\/dev\/stderr$/;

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

function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

/** Unlike `realpath`, also follows a link whose target does not exist yet. */
async function followLinks(path: string): Promise<string> {
  const stats = await lstat(path).catch(ignoreMissing);
  if (!stats?.isSymbolicLink()) return path;
  return followLinks(resolve(await realpath(dirname(path)), await readlink(path)));
}

async function replaceFile(path: string, chunks: Chunks, mode?: number): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const temporary = join(dirname(path), `.texkiln-${randomUUID()}.tmp`);
  cleanUpOnExit();
  // Opened synchronously, so that no signal handler runs between creating the file and recording it.
  const fd = openSync(temporary, 'wx');
  unfinished.add(temporary);
  try {
    await pipeline(chunks, createWriteStream(temporary, { fd, highWaterMark: WRITE_WINDOW_BYTES }));
    if (mode !== undefined) await chmod(temporary, mode);
    await rename(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
    unfinished.delete(temporary);
  }
}

async function write(path: string, chunks: Chunks): Promise<void> {
  if (path === STANDARD_STREAM) return pipeline(chunks, process.stdout);
  const existing = await stat(path).catch(ignoreMissing);
  if (existing && (!existing.isFile() || OPEN_DESCRIPTOR.test(path))) {
    return pipeline(chunks, createWriteStream(path));
  }
  return replaceFile(await followLinks(path), chunks, existing?.mode);
}

/** A file appears whole or not at all. Devices and pipes are written to, and links written through. */
export async function writeOutput(path: string, chunks: Chunks): Promise<void> {
  try {
    await write(path, chunks);
  } catch (cause) {
    throw new FileError(`write ${path === STANDARD_STREAM ? 'standard output' : path}`, cause);
  }
}
