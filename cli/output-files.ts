import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { FileError } from '../assets/file-error.ts';
import { existingStats, replaceFile } from '../assets/replace-file.ts';
import { STANDARD_STREAM } from './input-files.ts';

type Chunks = Iterable<Uint8Array>;

/** Names of files that this process was handed already open. */
const OPEN_DESCRIPTOR = /^\/(dev|proc\/self)\/fd\/\d+$|^\/dev\/stderr$/;

async function write(path: string, chunks: Chunks): Promise<void> {
  if (path === STANDARD_STREAM) return pipeline(chunks, process.stdout);
  const existing = existingStats(path);
  if (existing && (!existing.isFile() || OPEN_DESCRIPTOR.test(path))) {
    return pipeline(chunks, createWriteStream(path));
  }
  return replaceFile(path, chunks);
}

/** A file appears whole or not at all. Devices and pipes are written to, and links written through. */
export async function writeOutput(path: string, chunks: Chunks): Promise<void> {
  try {
    await write(path, chunks);
  } catch (cause) {
    throw new FileError(`write ${path === STANDARD_STREAM ? 'standard output' : path}`, cause);
  }
}
