/** Up to 16 bits from bit `position`, highest first. Bits past the end are 0. */
export function bitsAt(bytes: Uint8Array, position: number, count: number): number {
  const at = position >>> 3;
  const window = (bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2];
  return (window >> (24 - (position & 7) - count)) & ((1 << count) - 1);
}
