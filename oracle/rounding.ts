// Which number a format stores for an exact one.

import { isFloat, isInteger, isSigned, type Format } from '../core/formats.ts';
import type { Rounding } from '../core/steps/convert.ts';
import type { Channels } from './expectation.ts';

const POWERS = Float64Array.from({ length: 512 }, (_, index) => 2 ** (index - 256));
const scratch = new DataView(new ArrayBuffer(8));

/** 2 to the power of a whole number. A table, since `**` would take most of the oracle's time. */
export function power(exponent: number): number {
  return POWERS[exponent + 256];
}

/** ⌊log₂|value|⌋, exactly. */
export function binade(value: number): number {
  scratch.setFloat64(0, value);
  return ((scratch.getUint16(0) >> 4) & 0x7ff) - 1023;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** `nearest` sends ties to the even neighbour. */
export function roundWhole(value: number, rounding: Rounding): number {
  if (rounding === 'down') return Math.floor(value);
  if (rounding === 'up') return Math.ceil(value);
  const nearest = Math.round(value);
  return nearest - value === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest;
}

function fractionBits(format: Format, channel: number): number {
  const bits = format.bits[channel];
  if (bits === 32) return 23;
  return bits === 16 ? 10 : bits - 5;
}

/** The largest finite number of a channel. */
export function highest(format: Format, channel: number): number {
  const bits = format.bits[channel];
  if (format.encoding === 'shared-exponent') return 65408;
  if (isFloat(format)) return (2 - power(-fractionBits(format, channel))) * power(bits === 32 ? 127 : 15);
  return power(isSigned(format) ? bits - 1 : bits) - 1;
}

export function lowest(format: Format, channel: number): number {
  if (!isSigned(format)) return 0;
  return -highest(format, channel) - (format.encoding === 'sint' ? 1 : 0);
}

/** The number that means 1. */
export function one(format: Format, channel: number): number {
  return isFloat(format) || isInteger(format) ? 1 : highest(format, channel);
}

function forSharedExponent(value: number): number {
  return Number.isNaN(value) ? 0 : clamp(value, 0, 65408);
}

/** The lowest biased exponent at which all three mantissas, rounded half up, fit in 9 bits. */
export function sharedExponent(texel: Channels): number {
  let largest = 0;
  for (let c = 0; c < texel.length; c++) largest = Math.max(largest, forSharedExponent(texel[c]));
  const exponent = Math.max(binade(largest) + 16, 0);
  return largest / power(exponent - 24) + 0.5 >= 512 ? exponent + 1 : exponent;
}

export function roundToSharedExponent(value: number, exponent: number): number {
  const step = power(exponent - 24);
  return Math.floor(forSharedExponent(value) / step + 0.5) * step;
}

/** The distance between neighbouring numbers of the format, at a channel of this texel. */
export function stepAt(format: Format, texel: Channels, channel: number): number {
  if (!isFloat(format)) return 1;
  if (format.encoding === 'shared-exponent') return power(sharedExponent(texel) - 24);
  const most = format.bits[channel] === 32 ? 127 : 15;
  return power(clamp(binade(texel[channel]), 1 - most, most) - fractionBits(format, channel));
}

function quantizeFloat(format: Format, texel: Channels, channel: number, rounding: Rounding): number {
  const value = texel[channel];
  if (value < 0 && !isSigned(format)) return 0;
  if (!Number.isFinite(value)) return value;
  const step = stepAt(format, texel, channel);
  const rounded = roundWhole(value / step, rounding) * step;
  const limit = highest(format, channel);
  if (rounded > limit && rounding === 'up') return Infinity;
  if (rounded < -limit && rounding === 'down') return -Infinity;
  return clamp(rounded, -limit, limit);
}

/** Rounds one channel of a texel, and saturates it. NaN is 0 in a format that has none. */
export function quantizeChannel(
  format: Format,
  texel: Channels,
  channel: number,
  rounding: Rounding = 'nearest',
): number {
  const value = texel[channel];
  if (format.encoding === 'shared-exponent') return roundToSharedExponent(value, sharedExponent(texel));
  if (isFloat(format)) return quantizeFloat(format, texel, channel, rounding);
  if (Number.isNaN(value)) return 0;
  return clamp(roundWhole(value, rounding), lowest(format, channel), highest(format, channel));
}

export function quantize(format: Format, texel: Channels, rounding?: Rounding[]): number[] {
  const stored: number[] = [];
  for (let c = 0; c < texel.length; c++) stored.push(quantizeChannel(format, texel, c, rounding?.[c]));
  return stored;
}
