// The headers of Windows bitmaps, from BITMAPCOREHEADER to BITMAPV5HEADER, and those of OS/2.

import type { Size } from '../../core/texture.ts';
import { areSound, masksNamed, type BitMasks } from '../bit-masks.ts';
import { hasSignature, viewOf } from '../file-bytes.ts';
import { brokenFile, unsupportedFile } from '../refusals.ts';

export const LABEL = 'BMP';
const FILE_HEADER_BYTES = 14;
const CORE_HEADER = 12;
const WINDOWS_HEADERS = [40, 52, 56, 108, 124];
const OS2_HEADERS = [16, 64];
const MASKS_OFFSET = 54;
const COMPRESSION = { none: 0, rle8: 1, rle4: 2, masks: 3, jpeg: 4, png: 5, alphaMasks: 6 };
const DEFAULT_MASKS: Partial<Record<number, string>> = { 16: 'X1R5G5B5', 24: 'R8G8B8', 32: 'X8R8G8B8' };
/** Two bytes code a run of up to 255 texels. Skips code more, but are found only in small pictures. */
const RUN_LENGTH = { texelsAByte: 128, skippedTexels: 2 ** 22 };

export interface BmpHeader extends Size {
  topDown: boolean;
  bits: number;
  runLength: boolean;
  /** Of a file without a palette. */
  masks?: BitMasks;
  /** The texels have a fourth byte, and the header does not say what it is. */
  spareByte: boolean;
  /** RGBA8 words. */
  palette: Int32Array;
  pitch: number;
  data: Uint8Array;
  icc?: Uint8Array;
}

export function isBmp(bytes: Uint8Array): boolean {
  const known = [CORE_HEADER, ...WINDOWS_HEADERS, ...OS2_HEADERS];
  return (
    hasSignature(bytes, 'BM') &&
    bytes.length >= 18 &&
    known.includes(viewOf(bytes).getUint32(FILE_HEADER_BYTES, true))
  );
}

function checkCoding(bits: number, compression: number, isOs2: boolean): void {
  const { none, rle8, rle4, masks, jpeg, png, alphaMasks } = COMPRESSION;
  const refuse = (what: string): never => {
    throw unsupportedFile(LABEL, what, 'save it as PNG, or as a BMP without compression');
  };
  if (isOs2 && compression > rle4) refuse("has OS/2's Huffman or 24-bit run-length coding");
  if (compression === jpeg || compression === png)
    refuse(`wraps a ${compression === png ? 'PNG' : 'JPEG'} file`);
  if (bits === 64) throw unsupportedFile(LABEL, 'has 64 bits a texel', 'save it as TIFF or EXR');
  const depths = {
    [none]: [1, 2, 4, 8, 16, 24, 32],
    [rle8]: [8],
    [rle4]: [4],
    [masks]: [16, 24, 32],
    [alphaMasks]: [16, 32],
  };
  if (!depths[compression]?.includes(bits))
    throw brokenFile(LABEL, `it has ${bits} bits a texel with compression ${compression}`);
}

/** They follow the first 40 bytes of the header, inside it or after it. */
function readMasks(view: DataView, bits: number, count: number): BitMasks {
  const masks = [0, 1, 2, 3].map((channel) =>
    channel < count ? view.getUint32(MASKS_OFFSET + 4 * channel, true) : 0,
  );
  const layout = { bytes: bits / 8, masks };
  if (!areSound(layout))
    throw brokenFile(LABEL, `its channel masks are ${masks.map((mask) => mask.toString(16)).join(', ')}`);
  return layout;
}

function readPalette(entries: Uint8Array, entryBytes: number, count: number): Int32Array {
  return Int32Array.from({ length: Math.min(count, Math.floor(entries.length / entryBytes)) }, (_, index) => {
    const [blue, green, red] = entries.subarray(index * entryBytes);
    return red | (green << 8) | (blue << 16) | (255 << 24);
  });
}

function readProfile(bytes: Uint8Array, field: (at: number) => number): Uint8Array | undefined {
  if (field(0) < 124 || !hasSignature(bytes, 'DEBM', FILE_HEADER_BYTES + 56)) return undefined;
  const [start, length] = [FILE_HEADER_BYTES + field(112), field(116)];
  if (start + length > bytes.length) throw brokenFile(LABEL, 'its ICC profile reaches past its end');
  return bytes.subarray(start, start + length);
}

function checkLength({ width, height, bits, pitch, runLength, data }: BmpHeader): void {
  // Some writers do not pad the last row.
  const least = runLength
    ? Math.ceil((width * height - RUN_LENGTH.skippedTexels) / RUN_LENGTH.texelsAByte)
    : pitch * (height - 1) + Math.ceil((width * bits) / 8);
  if (data.length < least)
    throw brokenFile(
      LABEL,
      `${width}x${height} texels need at least ${least} bytes, and it has ${data.length}`,
    );
}

export function readHeader(bytes: Uint8Array): BmpHeader {
  const view = viewOf(bytes);
  const size = view.getUint32(FILE_HEADER_BYTES, true);
  const field = (at: number): number => (at < size ? view.getUint32(FILE_HEADER_BYTES + at, true) : 0);
  const isCore = size === CORE_HEADER;
  const [width, rows] = isCore ? [field(4) & 0xffff, field(4) >>> 16] : [field(4) | 0, field(8) | 0];
  const [bits, compression] = [field(isCore ? 8 : 12) >>> 16, field(16)];
  checkCoding(bits, compression, OS2_HEADERS.includes(size));
  if (width <= 0 || rows === 0) throw brokenFile(LABEL, `its size is ${width}x${rows}`);

  const hasMasks = compression >= COMPRESSION.masks;
  const maskCount = size >= 56 || compression === COMPRESSION.alphaMasks ? 4 : 3;
  const [headerEnd, dataOffset] = [
    Math.max(FILE_HEADER_BYTES + size, hasMasks ? MASKS_OFFSET + 4 * maskCount : 0),
    view.getUint32(10, true),
  ];
  if (dataOffset < headerEnd)
    throw brokenFile(LABEL, `its texels start at byte ${dataOffset}, inside its header`);
  const usual = DEFAULT_MASKS[bits];
  const colors = usual ? 0 : Math.min(field(32) || 256, 2 ** bits);
  const header: BmpHeader = {
    width,
    height: Math.abs(rows),
    topDown: rows < 0,
    bits,
    runLength: compression === COMPRESSION.rle8 || compression === COMPRESSION.rle4,
    masks: hasMasks ? readMasks(view, bits, maskCount) : usual ? masksNamed(usual) : undefined,
    spareByte: bits === 32 && !hasMasks,
    palette: readPalette(bytes.subarray(headerEnd, dataOffset), isCore ? 3 : 4, colors),
    pitch: 4 * Math.ceil((width * bits) / 32),
    data: bytes.subarray(dataOffset),
    icc: readProfile(bytes, field),
  };
  if (!usual && header.palette.length === 0) throw brokenFile(LABEL, 'its palette is missing');
  checkLength(header);
  return header;
}
