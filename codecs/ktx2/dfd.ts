import type { Transfer } from '../../core/color/curve.ts';
import { claimedTransfer } from '../../core/color/tagging.ts';
import { FORMATS, isFloat, isInteger, isSigned, type BlockCodec, type Format } from '../../core/formats.ts';
import type { Primaries, TextureHeader } from '../../core/texture.ts';

// Khronos Data Format Specification 1.3, "Basic Data Format Descriptor Block".
const VERSION = 2;
const MODEL_RGBSDA = 1;
const BLOCK_MODELS: Record<BlockCodec, number> = {
  bc1: 128,
  bc3: 130,
  bc4: 131,
  bc5: 132,
  bc6h: 133,
  bc7: 134,
  astc: 162,
  uastc: 166,
};
const BLOCK_CHANNEL = { color: 0, green: 1, bc1WithAlpha: 1, uastcWithAlpha: 3, alpha: 15 };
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
function blockSampleTypes({ codec, vkName, encoding }: Format, hasAlpha: boolean): number[] {
  const { color, green, bc1WithAlpha, uastcWithAlpha, alpha } = BLOCK_CHANNEL;
  switch (codec) {
    case 'bc1':
      return [vkName.includes('RGBA') ? bc1WithAlpha : color];
    case 'bc3':
      return [alpha | (encoding === 'srgb' ? QUALIFIER.linear : 0), color];
    case 'bc5':
      return [color, green];
    case 'uastc':
      return [hasAlpha ? uastcWithAlpha : color];
    default:
      return [color];
  }
}

/** A block's samples span all their bits, whatever its texels have. Unsigned BC6H decodes to signed halves. */
function blockSampleKind(format: Format): Pick<Sample, 'type' | 'range'> {
  const { signed, float } = QUALIFIER;
  if (format.name === 'bc6h-rgb-ufloat') return { type: float, range: [0, FLOAT_ONE] };
  if (isFloat(format)) return { type: float | signed, range: [FLOAT_MINUS_ONE, FLOAT_ONE] };
  return isSigned(format)
    ? { type: signed, range: [0x8000_0000, 0x7fff_ffff] }
    : { type: 0, range: [0, 0xffff_ffff] };
}

function samplesOf(format: Format, hasAlpha: boolean): Sample[] {
  if (!format.codec)
    return format.encoding === 'shared-exponent' ? sharedExponentSamples(format) : plainSamples(format);
  const types = blockSampleTypes(format, hasAlpha);
  const bits = (8 * format.bytes) / types.length;
  const { type: qualifiers, range } = blockSampleKind(format);
  return types.map((type, index) => ({ offset: bits * index, bits, type: type | qualifiers, range }));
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
  view.setUint8(13, PRIMARIES[header.primaries]);
  view.setUint8(14, TRANSFER[claimedTransfer(header) ?? 'unspecified']);
  view.setUint8(15, Number(header.premultiplied));
  view.setUint8(16, format.blockWidth - 1);
  view.setUint8(17, format.blockHeight - 1);
  // bytesPlane0 keeps the block's size under supercompression too (KTX 2.0, revision 4).
  view.setUint8(20, format.bytes);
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
