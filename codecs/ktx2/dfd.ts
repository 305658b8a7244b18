import type { Transfer } from '../../core/color/curve.ts';
import { claimedTransfer } from '../../core/color/tagging.ts';
import {
  FORMATS,
  isFloat,
  isInteger,
  isSigned,
  type BlockCodec,
  type Format,
  type FormatName,
} from '../../core/formats.ts';
import type { Primaries, TextureHeader } from '../../core/texture.ts';

// Khronos Data Format Specification 1.3, "Basic Data Format Descriptor Block".
const VERSION = 2;
const MODEL_RGBSDA = 1;
export const BLOCK_MODELS: Record<BlockCodec, number> = {
  bc1: 128,
  bc2: 129,
  bc3: 130,
  bc4: 131,
  bc5: 132,
  bc6h: 133,
  bc7: 134,
  etc2: 161,
  eac: 161,
  astc: 162,
  etc1s: 163,
  uastc: 166,
  'uastc-hdr': 167,
};
export const BLOCK_CHANNEL = {
  color: 0,
  green: 1,
  bc1WithAlpha: 1,
  etc2Color: 2,
  etc1sRed: 3,
  etc1sGreen: 4,
  uastcWithAlpha: 3,
  alpha: 15,
};
/** The channel id of UASTC data that has fewer than three channels. */
export const UASTC_DATA: Partial<Record<FormatName, number>> = {
  'uastc-4x4-r-unorm': 4,
  'uastc-4x4-rrrg-unorm': 5,
  'uastc-4x4-rg-unorm': 6,
};
export const TRANSFER: Record<Transfer | 'unspecified', number> = {
  unspecified: 0,
  linear: 1,
  srgb: 2,
  itu: 3,
  'adobe-rgb': 18,
};
const CHANNEL_IDS = [0, 1, 2, 15];
const QUALIFIER = { linear: 0x10, exponent: 0x20, signed: 0x40, float: 0x80 };
export const PRIMARIES: Record<Primaries, number> = {
  unspecified: 0,
  bt709: 1,
  bt2020: 4,
  acescg: 7,
  'display-p3': 10,
  'adobe-rgb': 11,
};
const FLOAT_ONE = 0x3f80_0000;
const FLOAT_MINUS_ONE = 0xbf80_0000;

export interface ColorCodes {
  primaries: number;
  transfer: number;
}

export interface Descriptor extends ColorCodes {
  model: number;
  premultiplied: boolean;
  /** The channel ids of its first two samples. */
  channels: number[];
}

interface Sample {
  offset: number;
  bits: number;
  /** The channel's id and qualifiers. */
  type: number;
  /** The stored values that mean 0 (or −1 if signed) and 1. */
  range: [lower: number, upper: number];
}

function sampleRange(format: Format, bits: number): Sample['range'] {
  const signed = isSigned(format);
  if (isFloat(format)) return [signed ? FLOAT_MINUS_ONE : 0, FLOAT_ONE];
  const upper = isInteger(format) ? 1 : 2 ** (signed ? bits - 1 : bits) - 1;
  return [signed ? -upper : 0, upper];
}

function plainSamples(format: Format): Sample[] {
  const qualifiers = (isSigned(format) ? QUALIFIER.signed : 0) | (isFloat(format) ? QUALIFIER.float : 0);
  const samples = format.bits.map((bits, channel) => ({
    offset: format.offsets[channel],
    bits,
    type:
      CHANNEL_IDS[channel] |
      qualifiers |
      (format.encoding === 'srgb' && channel === 3 ? QUALIFIER.linear : 0),
    range: sampleRange(format, bits),
  }));
  return samples.toSorted((a, b) => a.offset - b.offset);
}

/** Each channel is a mantissa and the shared exponent, with the ranges of the specification's example. */
function sharedExponentSamples(format: Format): Sample[] {
  return format.bits.flatMap((bits, channel): Sample[] => [
    { offset: format.offsets[channel], bits, type: channel, range: [0, 8448] },
    { offset: 27, bits: 5, type: channel | QUALIFIER.exponent, range: [15, 31] },
  ]);
}

/** The channel id and qualifiers of each equal part of a block. */
function blockSampleTypes({ name, codec, vkName, encoding, channels }: Format, hasAlpha: boolean): number[] {
  const { color, green, bc1WithAlpha, etc2Color, etc1sRed, etc1sGreen, uastcWithAlpha } = BLOCK_CHANNEL;
  const alpha = BLOCK_CHANNEL.alpha | (encoding === 'srgb' ? QUALIFIER.linear : 0);
  switch (codec) {
    case 'bc1':
      return [vkName.includes('RGBA') ? bc1WithAlpha : color];
    case 'bc2':
    case 'bc3':
      return [alpha, color];
    case 'bc5':
    case 'eac':
      return [color, green].slice(0, channels);
    case 'etc2':
      if (vkName.includes('A1')) return [etc2Color, alpha];
      return vkName.includes('A8') ? [alpha, etc2Color] : [etc2Color];
    case 'etc1s':
      if (channels < 3) return [etc1sRed, etc1sGreen].slice(0, channels);
      return name.includes('rgba') ? [color, BLOCK_CHANNEL.alpha] : [color];
    case 'uastc':
      return [UASTC_DATA[name] ?? (hasAlpha ? uastcWithAlpha : color)];
    default:
      return [color];
  }
}

/** A block's samples span all their bits, whatever its texels have. Unsigned BC6H decodes to signed halves. */
function blockSampleKind(format: Format): Pick<Sample, 'type' | 'range'> {
  const { signed, float } = QUALIFIER;
  if (format.name === 'bc6h-rgb-ufloat' || format.codec === 'uastc-hdr')
    return { type: float, range: [0, FLOAT_ONE] };
  if (isFloat(format)) return { type: float | signed, range: [FLOAT_MINUS_ONE, FLOAT_ONE] };
  return isSigned(format)
    ? { type: signed, range: [0x8000_0000, 0x7fff_ffff] }
    : { type: 0, range: [0, 0xffff_ffff] };
}

function samplesOf(format: Format, hasAlpha: boolean): Sample[] {
  if (!format.codec)
    return format.encoding === 'shared-exponent' ? sharedExponentSamples(format) : plainSamples(format);
  const types = blockSampleTypes(format, hasAlpha);
  // ETC2's one bit of alpha lies among the colour's bits, so both its samples are the whole block.
  const bits = Math.max((8 * format.bytes) / types.length, 64);
  const { type: qualifiers, range } = blockSampleKind(format);
  return types.map((type, index) => ({
    offset: (bits * index) % (8 * format.bytes),
    bits,
    type: type | qualifiers,
    range,
  }));
}

export function colorCodesOf(header: TextureHeader): ColorCodes {
  return {
    primaries: PRIMARIES[header.primaries],
    transfer: TRANSFER[claimedTransfer(header) ?? 'unspecified'],
  };
}

export function readDescriptor(view: DataView): Descriptor {
  const [model, primaries, transfer, flags] = [12, 13, 14, 15].map((at) => view.getUint8(at));
  const end = Math.min(4 + view.getUint16(10, true), view.byteLength);
  const channels = [31, 47].filter((at) => at < end).map((at) => view.getUint8(at) & 15);
  return { model, primaries, transfer, premultiplied: (flags & 1) === 1, channels };
}

/** The data format descriptor of a KTX2 file, its total size included. */
export function dataFormatDescriptor(header: TextureHeader, hasAlpha = false): Uint8Array {
  const format = FORMATS[header.format];
  const samples = samplesOf(format, hasAlpha);
  const bytes = new Uint8Array(28 + 16 * samples.length);
  const view = new DataView(bytes.buffer);
  view.setUint32(0, bytes.length, true);
  view.setUint16(8, VERSION, true);
  view.setUint16(10, bytes.length - 4, true);
  view.setUint8(12, format.codec ? BLOCK_MODELS[format.codec] : MODEL_RGBSDA);
  const { primaries, transfer } = colorCodesOf(header);
  view.setUint8(13, primaries);
  view.setUint8(14, transfer);
  view.setUint8(15, Number(header.premultiplied));
  view.setUint8(16, format.blockWidth - 1);
  view.setUint8(17, format.blockHeight - 1);
  // bytesPlane0 keeps the block's size under supercompression too (KTX 2.0, revision 4). ETC1S has a plane a slice.
  bytes.set(format.codec === 'etc1s' ? samples.map(() => 8) : [format.bytes], 20);
  for (const [index, { offset, bits, type, range }] of samples.entries()) {
    const start = 28 + 16 * index;
    view.setUint16(start, offset, true);
    view.setUint8(start + 2, bits - 1);
    view.setUint8(start + 3, type);
    view.setUint32(start + 8, range[0], true);
    view.setUint32(start + 12, range[1], true);
  }
  return bytes;
}
