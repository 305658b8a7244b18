// A file's digest is the SHA-256 of its blocks' SHA-256s: Web Crypto hashes off the event loop, but cannot stream.

import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';

type Block = Uint8Array<ArrayBuffer>;

/** Part of the stored formats: lock files hold these digests. */
const BLOCK_BYTES = 2 ** 21;

async function digestOfBlocks(blocks: Iterable<Block> | AsyncIterable<Block>): Promise<string> {
  const hash = createHash('sha256');
  for await (const block of blocks) hash.update(new Uint8Array(await crypto.subtle.digest('SHA-256', block)));
  return hash.digest('hex');
}

function* blocksOf(bytes: Block): Generator<Block> {
  for (let at = 0; at < bytes.length; at += BLOCK_BYTES) yield bytes.subarray(at, at + BLOCK_BYTES);
}

async function* blocksOfFile(path: string): AsyncGenerator<Block> {
  const file = await open(path);
  try {
    const block = Buffer.allocUnsafe(BLOCK_BYTES);
    let filled = 0;
    for (;;) {
      const { bytesRead } = await file.read(block, filled, BLOCK_BYTES - filled);
      if (bytesRead === 0) break;
      filled = (filled + bytesRead) % BLOCK_BYTES;
      if (filled === 0) yield block;
    }
    if (filled > 0) yield block.subarray(0, filled);
  } finally {
    await file.close();
  }
}

export function digestOfBytes(bytes: Block): Promise<string> {
  return digestOfBlocks(blocksOf(bytes));
}

export function digestOfFile(path: string): Promise<string> {
  return digestOfBlocks(blocksOfFile(path));
}

/** For keys. It is not the digest of a file that holds this text. */
export function digestOfText(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
