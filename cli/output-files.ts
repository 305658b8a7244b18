import { createWriteStream } from 'node:fs';
import { resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { FileError } from '../assets/file-error.ts';
import { existingStats, replaceFile } from '../assets/replace-file.ts';
import { refuse } from '../core/errors.ts';
import { reportFailure } from './failures.ts';
import { examine, STANDARD_STREAM } from './input-files.ts';

type Chunks = Iterable<Uint8Array>;

/** Names of files that this process was handed already open. */
const OPEN_DESCRIPTOR = /^\/(dev|proc\/self)\/fd\/\d+$|^\/dev\/stderr$/;

/** Equal for two names of one file. macOS and Windows ignore case by default. */
export function identity(path: string): string {
  const stats = examine(path);
  if (stats?.isFile() && stats.ino !== 0n) return `${stats.dev}:${stats.ino}`;
  return ['darwin', 'win32'].includes(process.platform) ? resolve(path).toLowerCase() : resolve(path);
}

/** Refuses, before any work, an output that would replace an input or another output, or mix with the report. */
export function checkOutputs(outputs: (string | undefined)[], inputs: string[]): void {
  const taken = new Map(inputs.map((path) => [identity(path), 'an input']));
  for (const path of outputs.filter((output) => output !== undefined)) {
    if (path === STANDARD_STREAM || path === '') refuse('standard output holds the report; name a file');
    const clash = taken.get(identity(path));
    if (clash) refuse(`${path} is ${clash}, and would be overwritten; choose another place to write`);
    taken.set(identity(path), 'named twice');
  }
}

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

/** A failure is reported and not thrown, so that the verdict and the other reports still come out. */
export async function writeReport(path: string, text: string): Promise<void> {
  await writeOutput(path, [Buffer.from(text)]).catch(reportFailure);
}
