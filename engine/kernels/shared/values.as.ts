// What the codes of normalized and integer formats mean, and the correctly rounded way back.

import { getValue, roundWhole, storeFloats } from './floats.as';
import { FLOAT, Format, loadUnits, setField, SNORM, SRGB, storeTexel } from './texel.as';
import { lookUp } from './window.as';

// Where the table holds float32 bits for sRGB: see srgbFloatTable.
const SRGB_THRESHOLDS: u32 = 0;
export const SRGB8_VALUES: u32 = 256;
export const SRGB_SOURCE_VALUES: u32 = 512;

export function isFloatFormat(format: Format): bool {
  return format.encoding >= FLOAT;
}

export function loadCode(format: Format, texel: usize, channel: u32): f64 {
  return <f64>loadUnits(format, texel, channel) - <f64>format.zeroUnits(channel);
}

export function highestCode(format: Format, channel: u32): f64 {
  return <f64>(format.mask(channel) - format.zeroUnits(channel));
}

export function lowestCode(format: Format, channel: u32): f64 {
  return <f64>format.lowestUnits - <f64>format.zeroUnits(channel);
}

/** The code that means 1. */
export function scaleOf(format: Format, channel: u32): f64 {
  return format.encoding <= SNORM ? max(highestCode(format, channel), 1) : 1;
}

export function setCode(format: Format, channel: u32, code: f64): void {
  setField(channel, <u32>(<i64>min(max(code, lowestCode(format, channel)), highestCode(format, channel))));
}

export function srgbValue(start: u32, code: f64): f64 {
  return reinterpret<f32>(lookUp(start + <i32>code));
}

function srgbCode(value: f64): f64 {
  let code: u32 = 0;
  for (let bit: u32 = 128; bit > 0; bit >>= 1) {
    code += bit * <u32>(value >= reinterpret<f32>(lookUp(SRGB_THRESHOLDS + code + bit)));
  }
  return code;
}

/** Stores the values that `setValue` was given, in any format. NaN is 0 where the format has none. */
export function storeValues(format: Format, texel: usize, directions: u32): void {
  if (isFloatFormat(format)) {
    storeFloats(format, texel, directions);
    return;
  }
  for (let channel: u32 = 0; channel < format.channels; channel++) {
    const value = isNaN(getValue(channel)) ? 0 : getValue(channel);
    const direction = (directions >> (2 * channel)) & 3;
    const encoded = format.encoding === SRGB && channel < 3;
    setCode(
      format,
      channel,
      encoded ? srgbCode(value) : roundWhole(value * scaleOf(format, channel), direction),
    );
  }
  storeTexel(format, texel);
}
