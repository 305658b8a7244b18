// Stored texels as numbers, and as colours for a screen.

import { type Format, isFloat, isInteger, isSigned } from '../../core/formats.ts';

/** One layer of one level. */
export interface Picture {
  format: Format;
  width: number;
  height: number;
  premultiplied: boolean;
  data: DataView<ArrayBuffer>;
}

export interface Look {
  stops: number;
  /** `rgba`, `rgb`, or one channel to show as grey. */
  channels: string;
}

/** Half, and the 11- and 10-bit floats, which have its exponent and no sign. */
function smallFloat(field: number, bits: number): number {
  const width = Math.min(bits - 5, 10);
  const [exponent, fraction] = [(field >> width) & 31, (field % (1 << width)) / (1 << width)];
  if (exponent === 31 && fraction > 0) return NaN;
  const size =
    exponent === 31 ? Infinity : 2 ** (Math.max(exponent, 1) - 15) * (Math.min(exponent, 1) + fraction);
  return field >> 15 ? -size : size;
}

/** Codes for normalized and integer formats, and values for float formats. */
export function texelAt({ format, width, data }: Picture, x: number, y: number): number[] {
  const start = (y * width + x) * format.bytes;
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

const LINEAR_OF_CODE = Array.from({ length: 256 }, (_, code) =>
  code <= 10 ? code / 255 / 12.92 : ((code / 255 + 0.055) / 1.055) ** 2.4,
);

function encodeSrgb(linear: number): number {
  return linear <= 0.003_130_8 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055;
}

/** Gives straight RGBA from 0 to 255. sRGB and float texels are light; the others are shown over their range. */
export function screenColors(
  { format, premultiplied }: Picture,
  { stops, channels }: Look,
): (texel: number[]) => number[] {
  const isLight = isFloat(format) || format.encoding === 'srgb';
  const gain = 2 ** stops;
  const ranges = format.bits.map((bits) => (isFloat(format) ? 1 : 2 ** bits - 1));
  const middle = isSigned(format) && !isFloat(format) ? 0.5 : 0;
  const shown = channels.length > 1 ? [0, 1, 2] : Array.from('rgb', () => 'rgba'.indexOf(channels));
  const sources = format.channels === 1 && channels.length > 1 ? [0, 0, 0] : shown;
  const hasAlpha = format.channels === 4 && !isInteger(format);
  return (texel) => {
    const alpha = hasAlpha ? (texel[3] / ranges[3]) * (middle ? 2 : 1) : 1;
    const scale = premultiplied && channels === 'rgba' && alpha > 0 ? gain / alpha : gain;
    const color = sources.map((channel) => {
      if (channel >= texel.length) return channel === 3 ? 255 : 0;
      const value = texel[channel] / ranges[channel];
      if (!isLight || channel === 3) return 255 * (value * scale + middle);
      return 255 * encodeSrgb((isFloat(format) ? value : LINEAR_OF_CODE[texel[channel]]) * scale);
    });
    return [...color, channels === 'rgba' ? 255 * alpha : 255];
  };
}
