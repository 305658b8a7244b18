/** Up to `length` bytes from `offset`, one character a byte. */
export function textAt(bytes: Uint8Array, offset: number, length: number): string {
  return String.fromCharCode(...bytes.subarray(offset, offset + length));
}

/** Whether the bytes at `offset` are those of `signature`, which has one character a byte. */
export function hasSignature(bytes: Uint8Array, signature: string, offset = 0): boolean {
  return textAt(bytes, offset, signature.length) === signature;
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
