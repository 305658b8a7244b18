// SHA-256, in hex. A build hashes every byte that it reads or writes, which is too much for the event loop.

import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { Digested } from './digest-threads.ts';

/** Hashing this much takes about as long as starting a thread, so a small build starts none. */
const INLINE_ALLOWANCE_BYTES = 2 ** 25;
/** Hashing less takes no longer than asking a thread to. */
const SMALL_BYTES = 2 ** 16;

let hashedInline = 0;

export function digestOf(content: Uint8Array | string): string {
  return createHash('sha256').update(content).digest('hex');
}

async function digest(path: string, keep: boolean): Promise<Digested> {
  const { size } = statSync(path);
  if (size > SMALL_BYTES && hashedInline + size > INLINE_ALLOWANCE_BYTES)
    return (await import('./digest-threads.ts')).digestOnThread(path, keep);
  hashedInline += size;
  const bytes = await readFile(path);
  return { digest: digestOf(bytes), bytes };
}

export async function digestOfFile(path: string): Promise<string> {
  return (await digest(path, false)).digest;
}

/** The digest is that of these very bytes, even if the file is being edited. */
export async function readWithDigest(path: string): Promise<Required<Digested>> {
  return (await digest(path, true)) as Required<Digested>;
}
