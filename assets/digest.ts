// SHA-256, in hex. A build hashes every byte that it reads or writes, which is too much for the event loop. Web Crypto
// would not help: it copies every byte on the event loop first.

import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import type { Threads } from '../engine/internal.ts';
import { digestFile, type FileDigest } from '../engine/runtime/index.ts';

/** Hashing this much takes about as long as starting a thread, so a small build starts none. */
const INLINE_ALLOWANCE_BYTES = 2 ** 25;
/** Hashing less takes no longer than asking a thread to. */
const SMALL_BYTES = 2 ** 16;

/** `keep` asks for the file's bytes too. */
export type FileHasher = (path: string, keep: boolean) => Promise<FileDigest>;

export function digestOf(content: Uint8Array | string): string {
  return createHash('sha256').update(content).digest('hex');
}

export function fileHasher(threads: Threads): FileHasher {
  let hashedInline = 0;
  return async (path, keep) => {
    const { size } = statSync(path);
    if (size <= SMALL_BYTES || hashedInline + size <= INLINE_ALLOWANCE_BYTES) {
      hashedInline += size;
      return digestFile(path, keep);
    }
    return threads.use((thread) => thread.call('digestFile', [path, keep]), { short: true });
  };
}
