import { setImmediate } from 'node:timers/promises';
import { COPY_BYTES } from './copies.ts';

export interface Copy {
  from: Uint8Array;
  to: Uint8Array;
}

/** `set` copies to or from shared memory a word or even a byte at a time. Node's `fill` is one memcpy. */
export function copyShared(from: Uint8Array, to: Uint8Array, at = 0): void {
  if (from.length === 0) return;
  if (process.versions.deno) to.set(from, at);
  else Buffer.from(to.buffer, to.byteOffset + at, from.length).fill(from);
}

/** The event loop runs between the pieces. */
export async function copySharedInPieces(copies: Copy[]): Promise<void> {
  let sinceTurn = 0;
  for (const { from, to } of copies) {
    for (let at = 0; at < from.length; at += COPY_BYTES) {
      if (sinceTurn >= COPY_BYTES) {
        await setImmediate();
        sinceTurn = 0;
      }
      const piece = from.subarray(at, at + COPY_BYTES);
      copyShared(piece, to, at);
      sinceTurn += piece.length;
    }
  }
}
