/** `set` copies to or from shared memory a word or even a byte at a time. Node's `fill` is one memcpy. */
export function copyShared(from: Uint8Array, to: Uint8Array, at = 0): void {
  if (from.length === 0) return;
  if (process.versions.deno) to.set(from, at);
  else Buffer.from(to.buffer, to.byteOffset + at, from.length).fill(from);
}
