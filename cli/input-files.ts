import { type BigIntStats, createReadStream, readFileSync, statSync } from 'node:fs';
import { FileError } from '../assets/file-error.ts';
import { refuse, TexkilnError } from '../core/errors.ts';
import { checkLimit, type Limits } from '../core/limits.ts';
import type { JobFiles } from '../engine/internal.ts';

/** Standard input or output, in place of a path. */
export const STANDARD_STREAM = '-';

/** `readFileSync`, which takes a file in one system call, refuses more. */
const LARGEST_READ = 2 ** 31 - 1;
const LARGE_BYTES = 2 ** 17;

interface InputFile {
  name: string;
  bytes: Uint8Array;
}

interface Files {
  inputs: InputFile[];
  parts: Record<string, InputFile>;
}

export function inputName(path: string): string {
  return path === STANDARD_STREAM ? 'standard input' : path;
}

/** A path that cannot be examined fails later, when it is opened, and only for its own task. */
export function examine(path: string): BigIntStats | undefined {
  try {
    return path === STANDARD_STREAM ? undefined : statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** Whether a job on this file is likely to need a thread. */
export function isLarge(path: string): boolean {
  return (examine(path)?.size ?? 0) > LARGE_BYTES;
}

export function checkStandardInput(paths: string[]): void {
  const count = paths.filter((path) => path === STANDARD_STREAM).length;
  if (count > 1) refuse('- is given more than once, but standard input holds one file');
  if (count === 1 && process.stdin.isTTY) refuse('standard input is a terminal; pipe a file in');
}

async function readBytes(path: string, limits: Limits): Promise<Uint8Array> {
  const check = (size: number): void => checkLimit(limits, 'maxUploadBytes', 'file byte count', size);
  if (path !== STANDARD_STREAM) {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new Error('it is a folder; name the files in it');
    check(stats.size);
    if (stats.isFile() && stats.size <= LARGEST_READ) return readFileSync(path);
  }
  const stream: AsyncIterable<Buffer> = path === STANDARD_STREAM ? process.stdin : createReadStream(path);
  const chunks: Buffer[] = [];
  let total = 0;
  for await (const chunk of stream) {
    total += chunk.length;
    check(total);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function readInput(path: string, limits: Limits): Promise<InputFile> {
  const name = inputName(path);
  try {
    return { name, bytes: await readBytes(path, limits) };
  } catch (error) {
    throw error instanceof TexkilnError ? error : new FileError(`read ${name}`, error);
  }
}

/** A job's files, one after another. `partPaths` is by the part's name. */
export async function readJobFiles(
  paths: string[],
  partPaths: Record<string, string>,
  limits: Limits,
): Promise<Files> {
  const inputs: InputFile[] = [];
  for (const path of paths) inputs.push(await readInput(path, limits));
  const parts: Files['parts'] = {};
  for (const [name, path] of Object.entries(partPaths)) parts[name] = await readInput(path, limits);
  return { inputs, parts };
}

/** Leaves plain files to be read when there is memory for them. A pipe has no size and is read once, so that is now. */
export async function openJobFiles(
  paths: string[],
  partPaths: Record<string, string>,
  limits: Limits,
): Promise<JobFiles<Files>> {
  const load = (): Promise<Files> => readJobFiles(paths, partPaths, limits);
  const stats = [...paths, ...Object.values(partPaths)].map(examine);
  if (stats.every((file) => file?.isFile()))
    return { byteLength: stats.reduce((sum, file) => sum + Number(file?.size), 0), load };
  const files = await load();
  const read = [...files.inputs, ...Object.values(files.parts)];
  return { byteLength: read.reduce((sum, { bytes }) => sum + bytes.length, 0), load: async () => files };
}
