// Texels as colours for a screen, in straight RGBA from 0 to 255.

import { type Format, isFloat, isInteger, isSigned } from '../../core/formats.ts';
import { codeOfOne, type Picture, type Range } from './texels.ts';

export interface Look {
  stops: number;
  /** `rgba`, `rgb`, or one channel to show as grey. */
  channels: string;
  /** The texels to show as black and as white, in place of the format's range. */
  range?: Range;
  /** An alpha test: a texel is opaque from this alpha up, and clear below it. */
  cutoff?: number;
  /** Two channels are a normal's X and Y, and blue shows the Z that a shader would rebuild. */
  normals?: boolean;
}

const LINEAR_OF_CODE = Array.from({ length: 256 }, (_, code) =>
  code <= 10 ? code / 255 / 12.92 : ((code / 255 + 0.055) / 1.055) ** 2.4,
);

function encodeSrgb(linear: number): number {
  return linear <= 0.003_130_8 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055;
}

function alphaOf(format: Format, texel: number[]): number {
  return format.channels === 4 && !isInteger(format) ? texel[3] / codeOfOne(format, 3) : 1;
}

/** From a channel, times a gain, to a brightness of 0 to 1. sRGB and float colour is light, unless it is stretched. */
function brightness(format: Format, channel: number, range?: Range): (value: number, gain: number) => number {
  if (range && channel < 3) {
    const [low, high] = range;
    return (value, gain) => gain * (high > low ? (value - low) / (high - low) : 0.5);
  }
  if (isFloat(format)) return (value, gain) => (channel < 3 ? encodeSrgb(value * gain) : value * gain);
  if (format.encoding === 'srgb' && channel < 3)
    return (code, gain) => encodeSrgb(LINEAR_OF_CODE[code] * gain);
  const [codes, middle] = [2 ** format.bits[channel] - 1, isSigned(format) ? 0.5 : 0];
  return (code, gain) => (code / codes) * gain + middle;
}

function rebuiltZ(red: number, green: number): number {
  return 0.5 + Math.sqrt(Math.max(1 - (2 * red - 1) ** 2 - (2 * green - 1) ** 2, 0)) / 2;
}

export function screenColors({ format, premultiplied }: Picture, look: Look): (texel: number[]) => number[] {
  const { channels, range, cutoff } = look;
  const exposure = 2 ** look.stops;
  const curves = format.bits.map((_, channel) => brightness(format, channel, range));
  const isGrey = channels.length === 1 || format.channels === 1;
  const first = channels.length === 1 ? 'rgba'.indexOf(channels) : 0;
  const rebuildsZ = look.normals && format.channels === 2 && !isFloat(format) && !range;
  const threshold = cutoff !== undefined && isFloat(format) ? Math.fround(cutoff) : cutoff;
  return (texel) => {
    const alpha = alphaOf(format, texel);
    const gain = premultiplied && channels === 'rgba' && alpha > 0 ? exposure / alpha : exposure;
    const shown = (channel: number): number =>
      channel < texel.length ? curves[channel](texel[channel], gain) : Number(channel === 3);
    const red = shown(first);
    const green = isGrey ? red : shown(1);
    const blue = isGrey ? red : rebuildsZ ? rebuiltZ(red, green) : shown(2);
    const blended = channels === 'rgba' ? alpha : 1;
    const opacity = threshold === undefined ? blended : Number(alpha >= threshold);
    return [255 * red, 255 * green, 255 * blue, 255 * opacity];
  };
}

/** The largest difference of the channels in view: as a share of the format's range, or for floats of the brighter texel. */
export function difference(format: Format, channels: string, one: number[], other: number[]): number {
  // Colour counts as far as alpha lets it show.
  const weight = channels === 'rgba' ? Math.min(alphaOf(format, one), alphaOf(format, other)) : 1;
  const brightest = isFloat(format)
    ? Math.max(...[...one.slice(0, 3), ...other.slice(0, 3)].map(Math.abs))
    : 0;
  let largest = 0;
  for (let channel = 0; channel < format.channels; channel++) {
    if (one[channel] === other[channel] || !channels.includes('rgba'[channel])) continue;
    const whole = isFloat(format) ? (channel < 3 ? brightest : 1) : 2 ** format.bits[channel] - 1;
    largest = Math.max(
      largest,
      ((channel < 3 ? weight : 1) * Math.abs(one[channel] - other[channel])) / whole,
    );
  }
  return largest;
}

/** From black at 0, through red and yellow, to white at 1. */
export function heatColor(heat: number): number[] {
  return [765 * heat, 765 * heat - 255, 765 * heat - 510, 255];
}
