// SHA-256, in hex. A build hashes every byte that it reads or writes, which is too much for the event loop. Web Crypto
// would not help: it copies every byte on the event loop first.

import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { digestFile, type FileDigest } from '../engine/runtime/index.ts';
import type { LazyEngine } from './lazy-engine.ts';

/** Hashing less takes no longer than asking a thread to. */
const SMALL_BYTES = 2 ** 16;

export function digestOf(content: Uint8Array | string): string {
  return createHash('sha256').update(content).digest('hex');
}

export function digestOfChunks(chunks: Iterable<Uint8Array>): string {
  const hash = createHash('sha256');
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}

/** `keep` asks for the file's bytes too. */
export async function hashFile(engine: LazyEngine, path: string, keep: boolean): Promise<FileDigest> {
  if (statSync(path).size <= SMALL_BYTES) return digestFile(path, keep);
  const { threads } = await engine.open();
  return threads.use((thread) => thread.call('digestFile', [path, keep]), { short: true });
}
