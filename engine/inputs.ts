// A job's files: inspected first, and decoded only once the plan is within the limits.

import type { Reader, ReadOptions } from '../codecs/codec.ts';
import { readerFor } from '../codecs/readers.ts';
import { TexkilnError } from '../core/errors.ts';
import { checkLimit, checkTextureLimits } from '../core/limits.ts';
import type { SourceInfo } from '../core/source.ts';
import type { Image } from '../core/texture.ts';
import { copyForThread } from './threads/messages.ts';
import type { ThreadPool } from './threads/thread-pool.ts';
import type { Input } from './types.ts';

export interface InputFile {
  name: string | undefined;
  bytes: Uint8Array;
  reader: Reader;
  info: SourceInfo;
}

export async function inspectFile(input: Input, options: ReadOptions): Promise<InputFile> {
  const { name, bytes } = input instanceof Uint8Array ? { name: undefined, bytes: input } : { ...input };
  if (!(bytes instanceof Uint8Array)) {
    throw new TexkilnError(
      'bad-request',
      "an input is a file's bytes in a Uint8Array, or { name, bytes }; read the file first",
    );
  }
  const reader = readerFor(bytes);
  return { name, bytes, reader, info: await reader.inspect(bytes, options) };
}

export async function inspectFiles(inputs: readonly Input[], options: ReadOptions): Promise<InputFile[]> {
  if (!Array.isArray(inputs) || inputs.length !== 1) {
    throw new TexkilnError('bad-request', 'a job takes a list of one input: give [bytes]');
  }
  const files = await Promise.all(inputs.map((input: Input) => inspectFile(input, options)));
  const total = files.reduce((sum, { bytes }) => sum + bytes.length, 0);
  checkLimit(options.limits, 'maxUploadBytes', 'input byte count', total);
  for (const { info } of files) checkTextureLimits(options.limits, info);
  return files;
}

/** Returns `images[level][layer]`. */
export function decodeFile(
  file: InputFile,
  options: ReadOptions,
  threads: ThreadPool,
  signal?: AbortSignal,
): Promise<Image[][]> {
  signal?.throwIfAborted();
  if (!file.reader.blocking) return file.reader.decode(file.bytes, file.info, options);
  return threads.use(
    async (thread) =>
      thread.call('decode', [await copyForThread(file.bytes), structuredClone(file.info), options]),
    signal,
  );
}
