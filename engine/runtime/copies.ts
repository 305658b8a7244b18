import { setImmediate } from 'node:timers/promises';

export const COPY_BYTES = 4 << 20;

/** The event loop runs between the pieces. */
export async function copyInPieces(
  bytes: Uint8Array,
  into: Uint8Array = new Uint8Array(bytes.length),
): Promise<Uint8Array> {
  for (let at = 0; at < bytes.length; at += COPY_BYTES) {
    if (at > 0) await setImmediate();
    into.set(bytes.subarray(at, at + COPY_BYTES), at);
  }
  return into;
}
