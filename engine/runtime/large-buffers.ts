// V8 counts buffers against its heap. Left alone, it collects the whole heap about once a large job, which
// takes longer than the job's kernels.

import { setFlagsFromString } from 'node:v8';
import { discard } from '../../codecs/discard.ts';

/** A smaller buffer may be a pool's or a table's, and is not worth freeing. */
const LEAST_BYTES = 1 << 19;

/** Lets the heap grow fivefold between full collections. 64 MiB more of buffers still starts one. */
export function collectLessOften(): void {
  setFlagsFromString('--heap-growing-percent=400');
}

/** Returns a function that frees the large buffers behind `views`. It does not keep them alive meanwhile. */
export function freeingOf(views: Iterable<Uint8Array>): () => void {
  const large = [...new Set([...views].map(({ buffer }) => buffer))]
    .filter((buffer) => buffer instanceof ArrayBuffer)
    .filter(({ byteLength }) => byteLength >= LEAST_BYTES)
    .map((buffer) => new WeakRef(buffer));
  return () => {
    for (const buffer of large.flatMap((weak) => weak.deref() ?? [])) {
      try {
        discard(buffer);
      } catch {
        // One that sharp owns cannot be moved, and is left to the collector.
      }
    }
  };
}
