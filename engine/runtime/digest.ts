import { setImmediate } from 'node:timers/promises';

const CHUNK_BYTES = 1 << 20;

/** Views of at most 1 MiB each. */
export function* chunksOf(pieces: Uint8Array[]): Generator<Uint8Array> {
  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at += CHUNK_BYTES) yield piece.subarray(at, at + CHUNK_BYTES);
  }
}

/** SHA-256, in hex. Lengths come first, so that no two lists of inputs give the same stream of bytes. */
export async function digestOfBytes(identity: unknown, inputs: Uint8Array[]): Promise<string> {
  const { createHash } = await import('node:crypto');
  const hash = createHash('sha256').update(JSON.stringify([identity, inputs.map(({ length }) => length)]));
  let sinceTurn = 0;
  for (const chunk of chunksOf(inputs)) {
    hash.update(chunk);
    sinceTurn += chunk.length;
    if (sinceTurn < CHUNK_BYTES) continue;
    sinceTurn = 0;
    await setImmediate();
  }
  return hash.digest('hex');
}
