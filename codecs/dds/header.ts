// DDS_HEADER and DDS_HEADER_DXT10, as Microsoft's "Programming Guide for DDS" defines them. Every field is one word.

import { viewOf } from '../file-bytes.ts';

export const LABEL = 'DDS';
export const SIGNATURE = 'DDS ';
export const LEGACY_BYTES = 128;
export const DX10_BYTES = 148;

/**
 * Each field's byte offset. Writers leave their marks in the reserved words. Ours keeps what a DDS header cannot say:
 * `markedFormat` is the Vulkan number, `markedColor` has a byte each for the primaries, the transfer function and the
 * alpha mode, and `markedRole` is an index of `MARKED_OPTIONS`.
 */
const OFFSETS = {
  signature: 0,
  size: 4,
  flags: 8,
  height: 12,
  width: 16,
  pitch: 20,
  depth: 24,
  levelCount: 28,
  markHead: 32,
  markTail: 36,
  markedFormat: 40,
  markedColor: 44,
  markedRole: 48,
  formatSize: 76,
  formatFlags: 80,
  fourCC: 84,
  bitCount: 88,
  redMask: 92,
  greenMask: 96,
  blueMask: 100,
  alphaMask: 104,
  caps: 108,
  caps2: 112,
  dxgiFormat: 128,
  dimension: 132,
  miscFlags: 136,
  arraySize: 140,
  alphaMode: 144,
};

export type Header = Record<keyof typeof OFFSETS, number>;

export const FLAGS = {
  required: 0x1007,
  pitch: 0x8,
  levelCount: 0x2_0000,
  linearSize: 0x8_0000,
  depth: 0x80_0000,
};
export const FORMAT_FLAGS = {
  alphaToo: 0x1,
  alphaOnly: 0x2,
  fourCC: 0x4,
  palette: 0x20,
  rgb: 0x40,
  yuv: 0x200,
  luminance: 0x2_0000,
  signedWithLuminance: 0x4_0000,
  signed: 0x8_0000,
  // Of NVIDIA's Texture Tools.
  normalMap: 0x8000_0000,
};
export const CAPS = { complex: 0x8, texture: 0x1000, levels: 0x40_0000 };
export const CAPS2 = { cube: 0x200, allFaces: 0xfc00, volume: 0x20_0000 };
export const DIMENSION = { line: 2, plane: 3, volume: 4 };
export const MISC_CUBE = 0x4;
export const ALPHA_MODE = { unknown: 0, straight: 1, premultiplied: 2, opaque: 3, custom: 4 };

export function wordOf(letters: string): number {
  return Buffer.from(letters, 'latin1').readUInt32LE();
}

export function lettersOf(word: number): string {
  return Buffer.from(Uint32Array.of(word).buffer).toString('latin1');
}

export const MARK = { markHead: wordOf('texk'), markTail: wordOf('iln1') };
export const MARKED_OPTIONS: Record<string, unknown>[] = [
  {},
  { role: 'color' },
  { role: 'data' },
  { role: 'normal' },
  { role: 'normal', normalRange: 'signed' },
];

export function isDx10({ formatFlags = 0, fourCC }: Partial<Header>): boolean {
  return (formatFlags & FORMAT_FLAGS.fourCC) !== 0 && fourCC === wordOf('DX10');
}

/** The DX10 fields of a legacy header are 0. */
export function readHeader(bytes: Uint8Array): Header {
  const view = viewOf(bytes);
  const fieldsIn = (length: number): Header =>
    Object.fromEntries(
      Object.entries(OFFSETS).map(([name, at]) => [name, at < length ? view.getUint32(at, true) : 0]),
    ) as Header;
  const legacy = fieldsIn(LEGACY_BYTES);
  return isDx10(legacy) ? fieldsIn(DX10_BYTES) : legacy;
}

export function writeHeader(fields: Partial<Header>): Uint8Array {
  const header = { signature: wordOf(SIGNATURE), size: 124, formatSize: 32, ...fields };
  const bytes = new Uint8Array(isDx10(header) ? DX10_BYTES : LEGACY_BYTES);
  for (const [name, value] of Object.entries(header))
    viewOf(bytes).setUint32(OFFSETS[name as keyof Header], value, true);
  return bytes;
}
