/**
 * Eight hex digits that tell accidents apart, without the 6 ms that node:crypto takes to load. It is FNV-1a with a
 * rotation, a word at a time. A `for` loop would wait 3 ms for V8 to optimise it.
 */
export function checksum(text: string): string {
  const words = new Int32Array(Math.ceil(Buffer.byteLength(text) / 4));
  Buffer.from(words.buffer).write(text);
  const sum = words.reduce(
    (sum, word) => Math.imul(((sum << 5) | (sum >>> 27)) ^ word, 0x01000193),
    0x811c9dc5,
  );
  return (sum >>> 0).toString(16).padStart(8, '0');
}
