// Colour conversion between any normalized or float formats: a table, a matrix, and a search of thresholds.

import { coverageOf, getValue, loadFloat, setValue, storeFloats } from '../shared/floats.as';
import { addCounts, CLAMPED, dest, INFINITE, lookUp, NAN, params, source } from '../shared/memory.as';
import { fieldMask, loadField, setField, storeTexel } from '../shared/texel.as';
import { isFloatFormat } from '../shared/values.as';
import { ColorParams, Format, NEAREST } from '../structs.as.generated';

function lightOfCode(options: ColorParams, channel: u32, code: u32): f64 {
  return reinterpret<f32>(lookUp(options.lightTables[channel] + code));
}

/** Sets the texel's RGBA as values: floats as they are, codes as linear light and alpha. */
function loadValues(from: Format, options: ColorParams, texel: usize): u32 {
  let found: u32 = 0;
  for (let channel: u32 = 0; channel < 4; channel++) {
    const stored: u32 = from.channels === 1 && channel < 3 ? 0 : channel;
    let value: f64 = channel === 3 ? 1 : 0;
    if (!isFloatFormat(from)) {
      const code = loadField(from, texel, stored);
      if (channel < 3) value = lightOfCode(options, channel, code);
      else if (from.channels === 4) value = <f64>code / <f64>fieldMask(from, 3);
    } else if (stored < from.channels) {
      value = loadFloat(from, texel, stored);
      if (!isFinite(value)) {
        found |= isNaN(value) ? NAN : INFINITE;
        if (options.makeFinite) value = isNaN(value) ? 0 : copysign<f64>(65504, value);
      }
    }
    setValue(channel, value);
  }
  return found;
}

function lightOf(options: ColorParams, channel: u32): f64 {
  const value = getValue(channel);
  if (!isFinite(value)) return 0;
  if (options.encodedFloats)
    return lightOfCode(options, channel, <i32>nearest(min(max(value, 0), 1) * 0xffff));
  return abs(value) > options.largestRead ? copysign<f64>(options.largestRead, value) : value;
}

/** Converts the values in place, and says whether any was out of range. */
function convertValues(options: ColorParams): bool {
  const red = inline.always(lightOf(options, 0));
  const green = inline.always(lightOf(options, 1));
  const blue = inline.always(lightOf(options, 2));
  // The matrix's rows add up to 1, but its rounded ones would tint a grey.
  const grey = red === green && green === blue;
  const coverage: f64 = coverageOf(<f32>getValue(3));
  const factor = options.unpremultiply && coverage === 0 ? 1 : coverage;
  const matrix = options.matrix;
  let over = false;
  for (let channel: u32 = 0; channel < 3; channel++) {
    if (!isFinite(getValue(channel))) continue;
    let light = grey
      ? red
      : red * matrix[0][channel] + green * matrix[1][channel] + blue * matrix[2][channel];
    if (options.unpremultiply) light /= factor;
    if (abs(getValue(channel)) > options.largestRead || abs(light) > options.largestStored) over = true;
    light = min<f64>(max<f64>(light, options.least), options.most);
    if (options.premultiply) light *= factor;
    setValue(channel, light + <f64>options.background[channel] * (1 - coverage));
  }
  if (options.flatten) setValue(3, 1);
  return over;
}

/** Float32 bits, which order as the light does. NaN counts as 0. */
function magnitudeOf(channel: u32): u32 {
  return getValue(channel) > 0 ? reinterpret<u32>(<f32>getValue(channel)) : 0;
}

/** The three searches share a loop, so that their loads overlap. */
function storeCodes(to: Format, options: ColorParams, out: usize): void {
  const redTable = options.thresholdTables.x;
  const greenTable = options.thresholdTables.y;
  const blueTable = options.thresholdTables.z;
  const redLight = magnitudeOf(0);
  const greenLight = magnitudeOf(1);
  const blueLight = magnitudeOf(2);
  let red = redTable;
  let green = greenTable;
  let blue = blueTable;
  for (let bit: u32 = 1 << (to.bits[0] - 1); bit > 0; bit >>= 1) {
    red += bit & (<i32>(lookUp(red + bit) - redLight) >> 31);
    green += bit & (<i32>(lookUp(green + bit) - greenLight) >> 31);
    blue += bit & (<i32>(lookUp(blue + bit) - blueLight) >> 31);
  }
  setField(0, red - redTable);
  setField(1, green - greenTable);
  setField(2, blue - blueTable);
  setField(3, getValue(3) > 0 ? <i32>nearest(min(getValue(3), 1) * <f64>fieldMask(to, 3)) : 0);
  storeTexel(to, out);
}

export function color(): void {
  const options = changetype<ColorParams>(params);
  const from = options.source;
  const to = options.dest;
  for (let index: u32 = 0; index < options.texels; index++) {
    let found = loadValues(from, options, source + index * from.bytes);
    const over = convertValues(options);
    const out = dest + options.destOffset + index * to.bytes;
    if (isFloatFormat(to)) storeFloats(to, out, NEAREST);
    else storeCodes(to, options, out);
    if (over && !found && isFloatFormat(from)) found = CLAMPED;
    if (found) addCounts(found);
  }
}
