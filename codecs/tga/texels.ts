import { brokenFile } from '../refusals.ts';
import { LABEL, type TgaHeader } from './header.ts';

export const LONGEST_PACKET = 128;
const OPAQUE = 0xff << 24;

/** The RGBA bytes, as one word, of what is stored at an offset. */
type TexelReader = (at: number) => number;

/** Repeats the top bits, so that 31 becomes 255. */
function widen5(bits: number): number {
  return ((bits & 31) << 3) | ((bits & 31) >> 2);
}

function colorReader(bytes: Uint8Array, { kind, colorBytes }: TgaHeader): TexelReader {
  if (kind === 'grey') {
    return (at) => (bytes[at] * 0x01_0101) | (colorBytes === 2 ? bytes[at + 1] << 24 : 0);
  }
  if (colorBytes > 2) {
    return (at) =>
      bytes[at + 2] | (bytes[at + 1] << 8) | (bytes[at] << 16) | (colorBytes === 4 ? bytes[at + 3] << 24 : 0);
  }
  return (at) => {
    const word = bytes[at] | (bytes[at + 1] << 8);
    return widen5(word >> 10) | (widen5(word >> 5) << 8) | (widen5(word) << 16) | (word >> 15 ? OPAQUE : 0);
  };
}

function texelReader(bytes: Uint8Array, header: TgaHeader): TexelReader {
  const { kind, palette, texelBytes, colorBytes } = header;
  const colorAt = colorReader(bytes, header);
  if (kind !== 'palette') return colorAt;
  return (at) => {
    const index = (bytes[at] | (texelBytes === 2 ? bytes[at + 1] << 8 : 0)) - palette.first;
    if (index < 0 || index >= palette.count) throw brokenFile(LABEL, 'a texel lies outside its palette');
    return colorAt(palette.offset + index * colorBytes);
  };
}

/** Packets may run from one row into the next. An uncompressed image is read as one packet. */
function readPackets(bytes: Uint8Array, header: TgaHeader, texels: Int32Array): void {
  const { runLength, texelBytes } = header;
  const texelAt = texelReader(bytes, header);
  for (let from = header.dataOffset, to = 0; to < texels.length;) {
    const code = runLength ? bytes[from++] : 0;
    const end = runLength ? Math.min(texels.length, to + (code & 127) + 1) : texels.length;
    const repeated = code >= LONGEST_PACKET;
    if (from + (repeated ? 1 : end - to) * texelBytes > bytes.length)
      throw brokenFile(LABEL, 'it ends before its last row');
    if (repeated) {
      texels.fill(texelAt(from), to, (to = end));
      from += texelBytes;
    } else for (; to < end; from += texelBytes) texels[to++] = texelAt(from);
  }
}

/** Fills `texels` with RGBA, from the top left. */
export function readTexels(bytes: Uint8Array, header: TgaHeader, texels: Int32Array): void {
  const { width, alpha, topFirst, rightFirst } = header;
  readPackets(bytes, header, texels);
  if (alpha === 'none' || (alpha === 'undeclared' && texels.every((texel) => texel >>> 24 === 0))) {
    for (let i = 0; i < texels.length; i++) texels[i] |= OPAQUE;
  }
  // Reversing everything turns the rows over, and mirrors each of them.
  if (!topFirst) texels.reverse();
  if (rightFirst === topFirst) {
    for (let row = 0; row < texels.length; row += width) texels.subarray(row, row + width).reverse();
  }
}
