import { coverageOf, getValue, loadFloat, roundWhole, setValue } from '../shared/floats.as';
import { addCounts, CLAMPED, dest, INFINITE, NAN, params, source } from '../shared/memory.as';
import { storeTexel } from '../shared/texel.as';
import {
  highestCode,
  isFloatFormat,
  loadCode,
  lowestCode,
  scaleOf,
  setCode,
  srgbValue,
  storeValues,
} from '../shared/values.as';
import {
  BYTES_TO_FLOATS,
  ConvertParams,
  DOWN,
  FLOATS_TO_BYTES,
  FLOATS_TO_FLOATS,
  Format,
  KEEP,
  NEAREST,
  PICK_ZERO,
  PREMULTIPLY,
  RESCALE_CODES,
  SRGB,
  SRGB8_VALUES,
  SRGB_SOURCE_VALUES,
  THROUGH_FLOATS,
} from '../structs.as.generated';
import {
  bytesToFloats,
  floatsToBytes,
  floatsToFloats,
  tabulateCodes,
  tabulateValues,
} from './convert-floats.as';

/** A run of this many texels stays in the nearest cache. */
const RUN: u32 = 512;

function convertCodes(from: Format, to: Format, options: ConvertParams, texel: usize, out: usize): u32 {
  let found: u32 = 0;
  for (let channel: u32 = 0; channel < to.channels; channel++) {
    const pick = options.picks[channel];
    let exact = pick === PICK_ZERO ? 0 : scaleOf(to, channel);
    if (pick < PICK_ZERO) {
      const code = inline.always(loadCode(from, texel, pick));
      exact = options.route === RESCALE_CODES ? (code * exact) / scaleOf(from, pick) : code;
    }
    if (exact < lowestCode(to, channel) || exact > highestCode(to, channel)) found = CLAMPED;
    setCode(to, channel, roundWhole(exact, options.directions[channel]));
    if (options.measure) setValue(channel, meaningOf(to, channel, exact));
  }
  storeTexel(to, out);
  return found;
}

function meaningOf(format: Format, channel: u32, code: f64): f64 {
  const encoded = format.encoding === SRGB && channel < 3;
  return encoded ? srgbValue(SRGB8_VALUES, min(max(code, 0), 255)) : code / scaleOf(format, channel);
}

function loadValue(from: Format, to: Format, options: ConvertParams, texel: usize, pick: u32): f64 {
  if (pick >= PICK_ZERO) return pick === PICK_ZERO ? 0 : 1;
  if (isFloatFormat(from)) return loadFloat(from, texel, pick);
  const code = inline.always(loadCode(from, texel, pick));
  if (options.decodeSrgb && pick < 3) return srgbValue(SRGB_SOURCE_VALUES, code);
  const value = code / scaleOf(from, pick);
  // The GPU kernel holds a float32 here, and rounds it to odd where it goes straight to a float format.
  return isFloatFormat(to) && options.alpha === KEEP ? value : <f32>value;
}

function replaceNonFinite(value: f64, makeFinite: u32, direction: u32): f64 {
  if (makeFinite) return isNaN(value) ? 0 : copysign<f64>(65504, value);
  if (!isNaN(value) || direction === NEAREST) return value;
  return direction === DOWN ? -Infinity : Infinity;
}

function applyAlpha(operation: u32): void {
  const alpha = coverageOf(<f32>getValue(3));
  for (let channel: u32 = 0; channel < 3; channel++) {
    const value = <f32>getValue(channel);
    if (!isFinite(value)) continue;
    if (operation === PREMULTIPLY) setValue(channel, value * alpha);
    else if (alpha > 0) setValue(channel, copysign(min(abs(value) / alpha, f32.MAX_VALUE), value));
  }
}

function convertValues(from: Format, to: Format, options: ConvertParams, texel: usize, out: usize): u32 {
  let found: u32 = 0;
  let directions: u32 = 0;
  let replaced: u32 = 0;
  const needed = options.alpha === KEEP ? to.channels : 4;
  for (let channel: u32 = 0; channel < needed; channel++) {
    const direction = options.directions[channel];
    let value = loadValue(from, to, options, texel, options.picks[channel]);
    if (!isFinite(value)) {
      if (channel < to.channels) found |= isNaN(value) ? NAN : INFINITE;
      replaced |= 1 << channel;
      value = replaceNonFinite(value, options.makeFinite, direction);
    }
    directions |= direction << (2 * channel);
    setValue(channel, value);
  }
  if (options.alpha !== KEEP) applyAlpha(options.alpha);
  for (let channel: u32 = 0; channel < to.channels; channel++) {
    const value = getValue(channel);
    const outside =
      value > reinterpret<f32>(options.highest[channel]) ||
      -value > reinterpret<f32>(options.lowest[channel]);
    if (outside && !((replaced >> channel) & 1)) found |= CLAMPED;
  }
  storeValues(to, out, directions);
  return found;
}

function recordError(to: Format, out: usize): void {
  let largest: f64 = 0;
  let change: f64 = 0;
  for (let channel: u32 = 0; channel < min<u32>(to.channels, 3); channel++) {
    const stored = isFloatFormat(to)
      ? <f64>loadFloat(to, out, channel)
      : meaningOf(to, channel, loadCode(to, out, channel));
    largest = max(largest, abs(getValue(channel)));
    change = max(change, abs(stored - getValue(channel)));
  }
  if (largest >= reinterpret<f32>(27 << 23))
    store<f32>(dest + 12, max(load<f32>(dest + 12), <f32>(change / largest)));
}

function convertEach(options: ConvertParams, first: u32, count: u32): void {
  const from = options.source;
  const to = options.dest;
  for (let index = first; index < first + count; index++) {
    const texel = source + index * from.bytes;
    const out = dest + options.destOffset + index * to.bytes;
    const found =
      options.route === THROUGH_FLOATS
        ? convertValues(from, to, options, texel, out)
        : convertCodes(from, to, options, texel, out);
    if (found) addCounts(found);
    else if (options.measure) recordError(to, out);
  }
}

function tookShortcut(options: ConvertParams, first: u32, count: u32): bool {
  if (options.shortcut === BYTES_TO_FLOATS) {
    bytesToFloats(options, first, count);
    return true;
  }
  if (ASC_FEATURE_SIMD && options.shortcut === FLOATS_TO_BYTES) return floatsToBytes(options, first, count);
  return options.shortcut === FLOATS_TO_FLOATS && floatsToFloats(options, first, count);
}

export function convert(): void {
  const options = changetype<ConvertParams>(params);
  if (options.shortcut === BYTES_TO_FLOATS) tabulateValues(options);
  if (options.shortcut === FLOATS_TO_BYTES) tabulateCodes(options);
  for (let first: u32 = 0; first < options.texels; first += RUN) {
    const count = min(RUN, options.texels - first);
    if (!tookShortcut(options, first, count)) convertEach(options, first, count);
  }
}
