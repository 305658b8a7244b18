// What the codes of normalized and integer formats mean, and the correctly rounded way back.

import { FLOAT, Format, SNORM, SRGB, SRGB_THRESHOLDS } from '../structs.as.generated';
import { getValue, roundWhole, storeFloats } from './floats.as';
import { lookUp } from './memory.as';
import { fieldMask, loadUnits, lowestUnits, setField, storeTexel, zeroUnits } from './texel.as';

export function isFloatFormat(format: Format): bool {
  return format.encoding >= FLOAT;
}

export function loadCode(format: Format, texel: usize, channel: u32): f64 {
  return <f64>loadUnits(format, texel, channel) - <f64>zeroUnits(format, channel);
}

export function highestCode(format: Format, channel: u32): f64 {
  return <f64>(fieldMask(format, channel) - zeroUnits(format, channel));
}

export function lowestCode(format: Format, channel: u32): f64 {
  return <f64>lowestUnits(format) - <f64>zeroUnits(format, channel);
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
