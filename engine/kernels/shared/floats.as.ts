// Float formats, rounded by our own code. Scaling a float64 by a power of two is exact.

import { DOWN, Format, NEAREST, SHARED_EXPONENT, UFLOAT, UP } from '../structs.as.generated';
import { loadField, setField, storeTexel } from './texel.as';

function twoTo(exponent: i32): f64 {
  return reinterpret<f64>((<u64>(exponent + 1023)) << 52);
}

function exponentOf(magnitude: f64): i32 {
  return <i32>(reinterpret<u64>(magnitude) >> 52) - 1023;
}

export function roundWhole(value: f64, direction: u32): f64 {
  if (direction === NEAREST) return nearest(value);
  return direction === DOWN ? floor(value) : ceil(value);
}

function fractionBits(bits: u32): u32 {
  if (bits === 32) return 23;
  return bits === 16 ? 10 : bits - 5;
}

export function loadFloat(format: Format, texel: usize, channel: u32): f32 {
  const field = loadField(format, texel, channel);
  const bits = format.bits[channel];
  if (bits === 32) return reinterpret<f32>(field);
  if (format.encoding === SHARED_EXPONENT)
    return <f32>(<f64>field * twoTo(<i32>loadField(format, texel, 3) - 24));
  const aligned = (field & 0x7fff) << (23 - fractionBits(bits));
  let magnitude = aligned + (112 << 23);
  if (aligned < 1 << 23) magnitude = reinterpret<u32>(<f32>(<f64>aligned * twoTo(-37)));
  if (aligned >= 31 << 23) magnitude = aligned | 0x7f800000;
  return reinterpret<f32>(magnitude | ((field & 0x8000) << 16));
}

/** A finite value saturates, unless it is rounded away from zero. */
function floatField(value: f64, bits: u32, signed: bool, direction: u32): u32 {
  const fraction = fractionBits(bits);
  const infinity: u32 = (bits === 32 ? 255 : 31) << fraction;
  if (isNaN(value)) return infinity | (infinity >> 1);
  const negative = reinterpret<i64>(value) < 0;
  if (negative && !signed) return 0;
  const sign = (<u32>negative) << (bits - 1);
  if (!isFinite(value)) return sign | infinity;

  const least = bits === 32 ? -126 : -14;
  const exponent = max(exponentOf(abs(value)), least);
  const steps = <u64>(<i32>abs(roundWhole(value * twoTo(<i32>fraction - exponent), direction)));
  const away = direction === (negative ? DOWN : UP);
  return sign | <u32>min(((<u64>(exponent - least)) << fraction) + steps, <u64>(infinity - <u32>!away));
}

const VALUES = memory.data(32, 16);

export function setValue(channel: u32, value: f64): void {
  store<f64>(VALUES + (channel << 3), value);
}

export function getValue(channel: u32): f64 {
  return load<f64>(VALUES + (channel << 3));
}

function sharedValue(channel: u32): f64 {
  return getValue(channel) > 0 ? min(getValue(channel), 65408) : 0;
}

/** Mantissas round half up, as Vulkan defines the format. */
function setSharedFields(): void {
  const largest = max(sharedValue(0), max(sharedValue(1), sharedValue(2)));
  let exponent = max(exponentOf(largest), -16) + 16;
  if (largest * twoTo(24 - exponent) >= 511.5) exponent++;
  for (let channel: u32 = 0; channel < 3; channel++) {
    setField(channel, <i32>(sharedValue(channel) * twoTo(24 - exponent) + 0.5));
  }
  setField(3, exponent);
}

/** Stores the values that `setValue` was given. `directions` has two bits for each channel. */
export function storeFloats(format: Format, texel: usize, directions: u32): void {
  if (format.encoding === SHARED_EXPONENT) {
    setSharedFields();
  } else {
    for (let channel: u32 = 0; channel < format.channels; channel++) {
      const direction = (directions >> (2 * channel)) & 3;
      setField(
        channel,
        floatField(getValue(channel), format.bits[channel], format.encoding !== UFLOAT, direction),
      );
    }
  }
  storeTexel(format, texel);
}

/** Alpha as a weight: 0 to 1, where NaN and anything under 2⁻³² are 0. */
export function coverageOf(alpha: f32): f32 {
  return alpha >= reinterpret<f32>(95 << 23) ? min<f32>(alpha, 1) : 0;
}
