// Writing by rename: a reader sees the old file or the new one, whenever the writer dies.
// Only what may take long is asynchronous. A trip to libuv's pool costs the event loop more than a small system call
// does, and may wait there behind a decoder.

import {
  chmodSync,
  closeSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  type Stats,
  statSync,
  writeFileSync,
  writev,
} from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { promisify } from 'node:util';
import { whileHeld } from '../engine/runtime/index.ts';
import { openTemporary, removeTemporary } from './temporary-files.ts';

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** Less is written at once. */
const LONG_WRITE_BYTES = 2 ** 18;
/** A process that exits waits for the write in progress. */
const CHUNKS_A_WRITE = 64;

/** Throws where the path cannot lead to a file, as when a folder in it is a file. */
export function existingStats(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    return undefined;
  }
}

/** Unlike `realpath`, also follows a link whose target does not exist yet. */
function followLinks(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return followLinks(resolve(realpathSync.native(dirname(path)), readlinkSync(path)));
}

async function writeTogether(fd: number, chunks: Uint8Array[]): Promise<void> {
  const isLong = chunks.reduce((sum, { length }) => sum + length, 0) >= LONG_WRITE_BYTES;
  let written = isLong ? (await promisify(writev)(fd, chunks)).bytesWritten : 0;
  // A write that stops short, as on a full disk, reports no error. Writing the rest does.
  for (const chunk of chunks) {
    if (written < chunk.length) writeFileSync(fd, chunk.subarray(written));
    written = Math.max(0, written - chunk.length);
  }
}

async function writeChunks(fd: number, chunks: Chunks): Promise<void> {
  if (Symbol.asyncIterator in chunks) {
    for await (const chunk of chunks) await writeTogether(fd, [chunk]);
    return;
  }
  const left = [...chunks];
  while (left.length > 0) await writeTogether(fd, left.splice(0, CHUNKS_A_WRITE));
}

/**
 * Makes missing folders, writes through links and keeps permissions. `approve` sees the whole file under its
 * temporary name, and says whether it is to take the old one's place.
 */
export async function replaceFile(
  name: string,
  content: Chunks | string,
  approve?: (temporary: string) => Promise<boolean>,
): Promise<void> {
  const existing = existingStats(name);
  if (existing && !existing.isFile()) throw new Error('it is not a plain file');
  const path = followLinks(name);
  mkdirSync(dirname(path), { recursive: true });
  const { path: temporary, fd } = openTemporary(dirname(path));
  try {
    try {
      if (typeof content === 'string') writeFileSync(fd, content);
      else await writeChunks(fd, content);
    } finally {
      closeSync(fd);
    }
    if (existing) chmodSync(temporary, existing.mode);
    if (approve && !(await approve(temporary))) return;
    // Taking another file's place frees its pages, and makes ext4 start writing ours out.
    await whileHeld(() => (existing ? rename : renameSync)(temporary, path));
  } finally {
    removeTemporary(temporary);
  }
}
