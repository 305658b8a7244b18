// The formats of the legacy header: a four-character code, a Direct3D 9 number in its place, or masks.

import { FORMATS, reinterpreted, storesAlpha, type Format, type FormatName } from '../../core/formats.ts';
import { areSound, masksNamed, nameOfMasks, type BitMasks } from '../bit-masks.ts';
import { unsupportedFile } from '../refusals.ts';
import { maskedLayout, ownLayout, type TexelLayout } from '../texel-layout.ts';
import { FORMAT_FLAGS, LABEL, lettersOf, wordOf, type Header } from './header.ts';

const REMEDY = 'convert it with texconv to RGBA or a BC format';

/** The first code of a format is the one that is written. */
const CODES: [code: string | number, format: FormatName][] = [
  ['DXT1', 'bc1-rgba-unorm'],
  ['DXT3', 'bc2-rgba-unorm'],
  ['DXT2', 'bc2-rgba-unorm'],
  ['DXT5', 'bc3-rgba-unorm'],
  ['DXT4', 'bc3-rgba-unorm'],
  ['RXGB', 'bc3-rgba-unorm'],
  ['ATI1', 'bc4-r-unorm'],
  ['BC4U', 'bc4-r-unorm'],
  ['BC4S', 'bc4-r-snorm'],
  ['ATI2', 'bc5-rg-unorm'],
  ['BC5U', 'bc5-rg-unorm'],
  ['A2XY', 'bc5-rg-unorm'],
  ['BC5S', 'bc5-rg-snorm'],
  [36, 'rgba16unorm'],
  [110, 'rgba16snorm'],
  [111, 'r16float'],
  [112, 'rg16float'],
  [113, 'rgba16float'],
  [114, 'r32float'],
  [115, 'rg32float'],
  [116, 'rgba32float'],
];
/** So few loaders know these that they are only read. */
const RARE_CODES: typeof CODES = [
  ['BC6H', 'bc6h-rgb-ufloat'],
  ['BC7L', 'bc7-rgba-unorm'],
  ['BC7\0', 'bc7-rgba-unorm'],
  ['ETC ', 'etc2-rgb8unorm'],
  ['ETC1', 'etc2-rgb8unorm'],
];
export const PREMULTIPLIED_CODES: Partial<Record<FormatName, string>> = {
  'bc2-rgba-unorm': 'DXT2',
  'bc3-rgba-unorm': 'DXT4',
};

/** Direct3D 9's numbers for formats that should have been given as masks. */
const NUMBERED_MASKS: Partial<Record<number, string>> = {
  20: 'R8G8B8',
  21: 'A8R8G8B8',
  22: 'X8R8G8B8',
  23: 'R5G6B5',
  25: 'A1R5G5B5',
  26: 'A4R4G4B4',
  28: 'A8',
  32: 'A8B8G8R8',
  34: 'G16R16',
  50: 'L8',
  51: 'A8L8',
  81: 'L16',
};

/** The masks that are written. Signed ones have a flag of their own. OpenImageIO 2.4 hangs on unsigned R and G alone. */
const MASKS: Partial<Record<FormatName, string>> = {
  rgba8unorm: 'A8B8G8R8',
  bgra8unorm: 'A8R8G8B8',
  r8unorm: 'L8',
  r16unorm: 'L16',
  rg8snorm: 'G8R8',
  rgba8snorm: 'A8B8G8R8',
  rg16snorm: 'G16R16',
};
/** Masks that are data in one of our formats. The others are read as a picture is, into RGBA. */
const DATA_MASKS: Partial<Record<string, FormatName>> = {
  R8: 'r8unorm',
  G8R8: 'rg8unorm',
  L16: 'r16unorm',
  R16: 'r16unorm',
  G16R16: 'rg16unorm',
  A2B10G10R10: 'rgb10a2unorm',
};

function wordOfCode(code: string | number): number {
  return typeof code === 'string' ? wordOf(code) : code;
}

function hex(masks: number[]): string {
  return masks.map((mask) => mask.toString(16)).join(', ');
}

/** Writers put the mask of luminance in any of three places, and some put it outside the texel. */
function masksOf({ formatFlags, bitCount, redMask, greenMask, blueMask, alphaMask }: Header): BitMasks {
  const { alphaToo, alphaOnly, luminance, rgb, signed } = FORMAT_FLAGS;
  const [bytes, all] = [bitCount / 8, 2 ** bitCount - 1];
  const alpha = formatFlags & (alphaToo | alphaOnly | signed) ? alphaMask : 0;
  // Some count only the grey's bits, and NVIDIA's first tools call the grey red.
  if (bitCount <= 16 && redMask === 0xff && alpha === 0xff00) return masksNamed('A8L8');
  if (formatFlags & luminance && bitCount <= 16) {
    const ownAlpha = alpha > all ? 0xff00 & all : alpha;
    const grey = redMask & all || all - ownAlpha;
    return { bytes, masks: [grey, grey, grey, ownAlpha] };
  }
  if (formatFlags & alphaOnly && !(formatFlags & rgb)) return { bytes, masks: [0, 0, 0, alpha & all || all] };
  return { bytes, masks: [redMask, greenMask, blueMask, alpha > all ? 0 : alpha] };
}

function unsignedLayout(masks: BitMasks): TexelLayout {
  const data = DATA_MASKS[nameOfMasks(masks)];
  return data ? ownLayout(data) : maskedLayout(masks);
}

function codedLayout(fourCC: number): TexelLayout {
  const row = [...CODES, ...RARE_CODES].find(([code]) => wordOfCode(code) === fourCC);
  if (row) return ownLayout(row[1]);
  const masks = NUMBERED_MASKS[fourCC];
  if (masks) return unsignedLayout(masksNamed(masks));
  const code = /^[ -~]+$/.test(lettersOf(fourCC)) ? JSON.stringify(lettersOf(fourCC)) : fourCC;
  throw unsupportedFile(LABEL, `has the format code ${code}`, REMEDY);
}

/** The layout of a file that has no DX10 header. The reader deals with palettes itself. */
export function legacyLayout(header: Header): TexelLayout {
  const { formatFlags, fourCC, bitCount } = header;
  if (formatFlags & FORMAT_FLAGS.fourCC || (fourCC !== 0 && bitCount === 0)) return codedLayout(fourCC);
  if (formatFlags & FORMAT_FLAGS.yuv) throw unsupportedFile(LABEL, 'is YUV', REMEDY);
  if (formatFlags & FORMAT_FLAGS.signedWithLuminance)
    throw unsupportedFile(LABEL, 'is a bump map with luminance', REMEDY);
  const masks = masksOf(header);
  if (areSound(masks)) {
    if (!(formatFlags & FORMAT_FLAGS.signed)) return unsignedLayout(masks);
    const row = Object.entries(MASKS).find(
      ([name, own]) => name.endsWith('snorm') && own === nameOfMasks(masks),
    );
    if (row) return ownLayout(row[0] as FormatName);
  }
  throw unsupportedFile(LABEL, `has ${bitCount} bits a texel with the masks ${hex(masks.masks)}`, REMEDY);
}

function maskFields(name: string, signed: boolean): Partial<Header> {
  const {
    bytes,
    masks: [redMask, greenMask, blueMask, alphaMask],
  } = masksNamed(name);
  const { alphaToo, luminance, rgb } = FORMAT_FLAGS;
  if (name.startsWith('L')) return { formatFlags: luminance, bitCount: 8 * bytes, redMask };
  const formatFlags = signed ? FORMAT_FLAGS.signed : rgb | (alphaMask && alphaToo);
  return { formatFlags, bitCount: 8 * bytes, redMask, greenMask, blueMask, alphaMask };
}

/** The legacy header's fields for a format, if it has any. They are the same for sRGB, which it cannot name. */
export function legacyFields(format: Format, premultiplied: boolean): Partial<Header> | undefined {
  // A clear texel of BC1 is black, so its colour is both straight and premultiplied.
  const plain =
    format.codec === 'bc1'
      ? FORMATS['bc1-rgba-unorm']
      : format.encoding === 'srgb'
        ? reinterpreted(format, 'unorm')!
        : format;
  const mustSay = premultiplied && storesAlpha(format) && format.codec !== 'bc1';
  const code = mustSay ? PREMULTIPLIED_CODES[plain.name] : CODES.find(([, name]) => name === plain.name)?.[0];
  if (code) return { formatFlags: FORMAT_FLAGS.fourCC, fourCC: wordOfCode(code) };
  const masks = MASKS[plain.name];
  return masks && !mustSay ? maskFields(masks, plain.encoding === 'snorm') : undefined;
}
