import { createHash } from 'node:crypto';
import { closeSync, openSync, readFileSync, readSync } from 'node:fs';

export interface FileDigest {
  /** SHA-256, in hex. */
  digest: string;
  bytes?: Uint8Array;
}

const BLOCK_BYTES = 2 ** 18;

/** With `keep` it gives the very bytes that it hashed, even if the file is being edited. It blocks. */
export function digestFile(path: string, keep: boolean): FileDigest {
  const hash = createHash('sha256');
  if (keep) {
    const bytes = readFileSync(path);
    return { digest: hash.update(bytes).digest('hex'), bytes };
  }
  const block = Buffer.allocUnsafe(BLOCK_BYTES);
  const file = openSync(path, 'r');
  try {
    for (let length; (length = readSync(file, block)) > 0;) hash.update(block.subarray(0, length));
  } finally {
    closeSync(file);
  }
  return { digest: hash.digest('hex') };
}
