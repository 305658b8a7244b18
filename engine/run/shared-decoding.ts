// Decoding once for several jobs that read the same files, one after another.

import type { RunOptions } from '../types.ts';
import { decodeFile } from './inputs.ts';

type Decodings = RunOptions['decodings'];

/** Only a file's latest decoding is kept, so the jobs together take no more memory than the largest. */
export function decoderWith(decodings: Decodings): typeof decodeFile {
  if (!decodings) return decodeFile;
  return async (file, threads, signal) => {
    const settings = JSON.stringify([file.options, file.uncut?.layout]);
    if (decodings.get(file.bytes)?.settings !== settings) {
      decodings.delete(file.bytes);
      decodings.set(file.bytes, { settings, images: await decodeFile(file, threads, signal) });
    }
    return decodings.get(file.bytes)!.images;
  };
}

/** A result's level may be a view of these, and must not free them. */
export function sharedTexels(decodings: Decodings): Uint8Array[] {
  return [...(decodings?.values() ?? [])].flatMap(({ images }) => images.flat().map(({ data }) => data));
}
