// Stored texels as numbers.

import { type Format, isFloat, isSigned } from '../../core/formats.ts';

export interface Picture {
  format: Format;
  width: number;
  height: number;
  /** The layers, faces or slices, which follow each other in `data`. */
  layers: number;
  premultiplied: boolean;
  data: DataView<ArrayBuffer>;
}

/** The lowest and the highest value. */
export type Range = [low: number, high: number];

/** Half, and the 11- and 10-bit floats, which have its exponent and no sign. */
function smallFloat(field: number, bits: number): number {
  const width = Math.min(bits - 5, 10);
  const [exponent, fraction] = [(field >> width) & 31, (field % (1 << width)) / (1 << width)];
  if (exponent === 31 && fraction > 0) return NaN;
  const size =
    exponent === 31 ? Infinity : 2 ** (Math.max(exponent, 1) - 15) * (Math.min(exponent, 1) + fraction);
  return field >> 15 ? -size : size;
}

/** Codes for normalized and integer formats, and values for float formats. `index` counts row by row, through all layers. */
export function texelAt({ format, data }: Picture, index: number): number[] {
  const start = index * format.bytes;
  return format.bits.map((bits, channel) => {
    const offset = format.offsets[channel];
    const at = start + offset / 8;
    if (bits === 32 && isFloat(format)) return data.getFloat32(at, true);
    let field: number;
    if (bits === 8) field = data.getUint8(at);
    else if (bits === 16) field = data.getUint16(at, true);
    else if (bits === 32) field = data.getUint32(at, true);
    else field = (data.getUint32(start, true) >>> offset) % (1 << bits);

    if (format.encoding === 'shared-exponent')
      return field * 2 ** ((data.getUint32(start, true) >>> 27) - 24);
    if (isFloat(format)) return smallFloat(field, bits);
    return isSigned(format) ? (field << (32 - bits)) >> (32 - bits) : field;
  });
}

/** The code that stands for 1. */
export function codeOfOne(format: Format, channel: number): number {
  return isFloat(format) ? 1 : 2 ** (format.bits[channel] - (isSigned(format) ? 1 : 0)) - 1;
}

/** Of the finite red, green and blue texels, as `texelAt` gives them. */
export function rangeOf(picture: Picture): Range {
  let [low, high] = [Infinity, -Infinity];
  for (let index = 0; index < picture.width * picture.height * picture.layers; index++) {
    const texel = texelAt(picture, index);
    for (let channel = 0; channel < Math.min(texel.length, 3); channel++) {
      if (!Number.isFinite(texel[channel])) continue;
      low = Math.min(low, texel[channel]);
      high = Math.max(high, texel[channel]);
    }
  }
  return low <= high ? [low, high] : [0, 1];
}
