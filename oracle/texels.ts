// Texels as numbers: the code for normalized and integer formats, the value for float formats.

import { FORMATS, isFloat, isSigned, type Format } from '../core/formats.ts';
import type { Image } from '../core/texture.ts';
import { binade, power, sharedExponent } from './rounding.ts';
import { lightOfCodes } from './srgb.ts';

/** An image, or a band of it. `height` is that of the whole, and `data` starts at row `top`. */
export interface Rows extends Image {
  top?: number;
}

export type TexelReader = (x: number, y: number) => number[];

/** Puts a texel's channels into an array, from the index `at`. */
export type TexelLoader = (x: number, y: number, into: Float64Array, at: number) => void;

function viewOf({ data }: Image): DataView {
  return new DataView(data.buffer, data.byteOffset, data.byteLength);
}

/** The channels of a float32 image. */
export function floatsOf({ data }: Image): Float32Array {
  const aligned = data.byteOffset % 4 === 0 ? data : new Uint8Array(data);
  return new Float32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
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

const fieldTables = new Map<string, Float64Array>();

/** What `readChannel` gives for every pattern of a channel's 8 or 16 bits. */
function fieldTable(format: Format): Float64Array {
  const [bits] = format.bits;
  const key = format.encoding + bits;
  if (!fieldTables.has(key)) {
    const view = new DataView(new ArrayBuffer(2));
    const alone = { ...format, offsets: [0] };
    const numberOf = (_: number, field: number): number => {
      view.setUint16(0, field, true);
      return readChannel(view, 0, alone, 0);
    };
    fieldTables.set(key, new Float64Array(2 ** bits).map(numberOf));
  }
  return fieldTables.get(key)!;
}

/** With `decodeSrgb`, colour codes are given as the linear light that they stand for, from 0 to 1. */
export function texelLoader(image: Rows, decodeSrgb = false): TexelLoader {
  const format = FORMATS[image.format];
  const { width, top = 0, data } = image;
  const { bytes, channels } = format;
  const [bits] = format.bits;
  const view = viewOf(image);
  const light = decodeSrgb ? lightOfCodes(2 ** bits - 1) : undefined;
  if (bits !== 8 && bits !== 16) {
    const floats = format.encoding === 'float';
    return (x, y, into, at) => {
      const start = ((y - top) * width + x) * bytes;
      for (let c = 0; c < channels; c++) {
        if (floats) into[at + c] = view.getFloat32(start + 4 * c, true);
        else into[at + c] = readChannel(view, start, format, c);
        if (light && c < 3) into[at + c] = light[into[at + c]];
      }
    };
  }
  const plain = fieldTable(format);
  const color = light ?? plain;
  if (bits === 8 && channels === 4) {
    const [r, g, b, a] = format.offsets;
    return (x, y, into, at) => {
      const word = view.getInt32(4 * ((y - top) * width + x), true);
      into[at] = color[(word >> r) & 255];
      into[at + 1] = color[(word >> g) & 255];
      into[at + 2] = color[(word >> b) & 255];
      into[at + 3] = plain[(word >> a) & 255];
    };
  }
  return (x, y, into, at) => {
    const start = ((y - top) * width + x) * bytes;
    for (let c = 0; c < channels; c++)
      into[at + c] = (c < 3 ? color : plain)[
        bits === 8 ? data[start + c] : view.getUint16(start + 2 * c, true)
      ];
  };
}

/** Gives each texel in an array of its own. */
export function texelReader(image: Rows): TexelReader {
  const load = texelLoader(image);
  const loaded = new Float64Array(FORMATS[image.format].channels);
  return (x, y) => {
    load(x, y, loaded, 0);
    const texel: number[] = [];
    for (let c = 0; c < loaded.length; c++) texel.push(loaded[c]);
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
    for (let channel = 0; channel < format.channels; channel++) {
      const bits = format.bits[channel];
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
