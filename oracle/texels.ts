// Texels as numbers: the code for normalized and integer formats, the value for float formats.

import { FORMATS, isFloat, isSigned, type Format } from '../core/formats.ts';
import type { Image } from '../core/texture.ts';
import { binade, power, sharedExponent } from './rounding.ts';

export type TexelReader = (x: number, y: number) => number[];

function viewOf({ data }: Image): DataView {
  return new DataView(data.buffer, data.byteOffset, data.byteLength);
}

/** Half, and the 11- and 10-bit floats: a 5-bit exponent with a bias of 15, and a sign in half alone. */
function smallFloat(field: number, bits: number): number {
  const steps = power(bits === 16 ? 10 : bits - 5);
  const sign = field >= 0x8000 ? -1 : 1;
  const exponent = Math.floor(field / steps) % 32;
  const fraction = (field % steps) / steps;
  if (exponent === 31) return fraction === 0 ? sign * Infinity : NaN;
  return sign * (exponent === 0 ? fraction * power(-14) : (1 + fraction) * power(exponent - 15));
}

function smallFloatField(value: number, bits: number): number {
  const steps = power(bits === 16 ? 10 : bits - 5);
  if (Number.isNaN(value)) return 31.5 * steps;
  const sign = bits === 16 && (value < 0 || Object.is(value, -0)) ? 0x8000 : 0;
  const size = Math.abs(value);
  if (size === Infinity) return sign + 31 * steps;
  const exponent = Math.max(binade(size), -14);
  return sign + (exponent + 14 + size / power(exponent)) * steps;
}

/** The half whose bits have this sign and magnitude. */
export function halfOf(code: number): number {
  return Math.sign(code) * smallFloat(Math.abs(code), 16);
}

/** The sign and magnitude of a half's bits. */
export function codeOfHalf(value: number): number {
  return Math.sign(value) * smallFloatField(Math.abs(value), 16);
}

function readChannel(view: DataView, at: number, format: Format, channel: number): number {
  const bits = format.bits[channel];
  const offset = format.offsets[channel];
  let field: number;
  if (bits === 8) field = view.getUint8(at + offset / 8);
  else if (bits === 16) field = view.getUint16(at + offset / 8, true);
  else if (bits < 32) field = (view.getUint32(at, true) >>> offset) % power(bits);
  else if (isFloat(format)) return view.getFloat32(at + offset / 8, true);
  else field = view.getUint32(at + offset / 8, true);

  if (format.encoding === 'shared-exponent') return field * power((view.getUint32(at, true) >>> 27) - 24);
  if (isFloat(format)) return smallFloat(field, bits);
  const code = isSigned(format) && field >= power(bits - 1) ? field - power(bits) : field;
  // The two lowest snorm codes both mean −1.
  return format.encoding === 'snorm' ? Math.max(code, 1 - power(bits - 1)) : code;
}

export function texelReader(image: Image): TexelReader {
  const format = FORMATS[image.format];
  const view = viewOf(image);
  return (x, y) => {
    const at = (y * image.width + x) * format.bytes;
    const texel: number[] = [];
    for (let channel = 0; channel < format.channels; channel++)
      texel.push(readChannel(view, at, format, channel));
    return texel;
  };
}

function packedWord(format: Format, texel: number[]): number {
  const exponent = format.encoding === 'shared-exponent' ? sharedExponent(texel) : 0;
  let word = exponent * power(27);
  for (const [channel, bits] of format.bits.entries()) {
    let field = texel[channel];
    if (format.encoding === 'shared-exponent') field /= power(exponent - 24);
    if (format.encoding === 'ufloat') field = smallFloatField(field, bits);
    word += field * power(format.offsets[channel]);
  }
  return word;
}

/** The writer takes numbers that the format holds exactly: see `quantize`. */
export function texelWriter(image: Image): (x: number, y: number, texel: number[]) => void {
  const format = FORMATS[image.format];
  const view = viewOf(image);
  return (x, y, texel) => {
    const start = (y * image.width + x) * format.bytes;
    if (format.bits[0] % 8 !== 0) return view.setUint32(start, packedWord(format, texel), true);
    for (const [channel, bits] of format.bits.entries()) {
      const at = start + format.offsets[channel] / 8;
      const value = texel[channel];
      if (bits === 8) view.setUint8(at, value);
      else if (bits === 16) view.setUint16(at, isFloat(format) ? smallFloatField(value, 16) : value, true);
      else if (!isFloat(format)) view.setUint32(at, value, true);
      else if (Number.isNaN(value)) view.setUint32(at, 0x7fc00000, true);
      else view.setFloat32(at, value, true);
    }
  };
}
