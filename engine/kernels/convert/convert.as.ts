import { coverageOf, DOWN, getValue, loadFloat, NEAREST, roundWhole, setValue } from '../shared/floats.as';
import { Format, FORMAT_BYTES, SRGB, storeTexel } from '../shared/texel.as';
import {
  highestCode,
  isFloatFormat,
  loadCode,
  lowestCode,
  scaleOf,
  setCode,
  SRGB8_VALUES,
  SRGB_SOURCE_VALUES,
  srgbValue,
  storeValues,
} from '../shared/values.as';
import { dest, params, source, word } from '../shared/window.as';

const RESCALE_CODES: u32 = 1;
const THROUGH_FLOATS: u32 = 2;
const KEEP_ALPHA: u32 = 0;
const PREMULTIPLY: u32 = 1;
const PICK_ZERO: u32 = 4;

// Word positions of the four-channel parameters.
const PICKS: u32 = 24;
const DIRECTIONS: u32 = 28;
const HIGHEST: u32 = 32;
const LOWEST: u32 = 36;

// What a texel was found to hold. Each is also the index of its counter.
const NAN: u32 = 0;
const INFINITE: u32 = 1;
const CLAMPED: u32 = 2;

@unmanaged
class Options {
  texels: u32;
  destOffset: u32;
  route: u32;
  decodeSrgb: u32;
  alpha: u32;
  makeFinite: u32;
  measure: u32;
}

function convertCodes(from: Format, to: Format, options: Options, texel: usize, out: usize): u32 {
  let found: u32 = 0;
  for (let channel: u32 = 0; channel < to.channels; channel++) {
    const pick = word(params, PICKS + channel);
    let exact = pick === PICK_ZERO ? 0 : scaleOf(to, channel);
    if (pick < PICK_ZERO) {
      const code = loadCode(from, texel, pick);
      exact = options.route === RESCALE_CODES ? (code * exact) / scaleOf(from, pick) : code;
    }
    if (exact < lowestCode(to, channel) || exact > highestCode(to, channel)) found = 1 << CLAMPED;
    setCode(to, channel, roundWhole(exact, word(params, DIRECTIONS + channel)));
    if (options.measure) setValue(channel, meaningOf(to, channel, exact));
  }
  storeTexel(to, out);
  return found;
}

function meaningOf(format: Format, channel: u32, code: f64): f64 {
  const encoded = format.encoding === SRGB && channel < 3;
  return encoded ? srgbValue(SRGB8_VALUES, min(max(code, 0), 255)) : code / scaleOf(format, channel);
}

function loadValue(from: Format, to: Format, options: Options, texel: usize, pick: u32): f64 {
  if (pick >= PICK_ZERO) return pick - PICK_ZERO;
  if (isFloatFormat(from)) return loadFloat(from, texel, pick);
  const code = loadCode(from, texel, pick);
  if (options.decodeSrgb && pick < 3) return srgbValue(SRGB_SOURCE_VALUES, code);
  const value = code / scaleOf(from, pick);
  // The GPU kernel holds a float32 here, and rounds it to odd where it goes straight to a float format.
  return isFloatFormat(to) && options.alpha === KEEP_ALPHA ? value : <f32>value;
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

function convertValues(from: Format, to: Format, options: Options, texel: usize, out: usize): u32 {
  let found: u32 = 0;
  let directions: u32 = 0;
  let replaced: u32 = 0;
  const needed = options.alpha === KEEP_ALPHA ? to.channels : 4;
  for (let channel: u32 = 0; channel < needed; channel++) {
    const direction = word(params, DIRECTIONS + channel);
    let value = loadValue(from, to, options, texel, word(params, PICKS + channel));
    if (!isFinite(value)) {
      if (channel < to.channels) found |= 1 << (isNaN(value) ? NAN : INFINITE);
      replaced |= 1 << channel;
      value = replaceNonFinite(value, options.makeFinite, direction);
    }
    directions |= direction << (2 * channel);
    setValue(channel, value);
  }
  if (options.alpha !== KEEP_ALPHA) applyAlpha(options.alpha);
  for (let channel: u32 = 0; channel < to.channels; channel++) {
    const value = getValue(channel);
    const outside =
      value > reinterpret<f32>(word(params, HIGHEST + channel)) ||
      -value > reinterpret<f32>(word(params, LOWEST + channel));
    if (outside && !((replaced >> channel) & 1)) found |= 1 << CLAMPED;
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

export function convert(): void {
  const from = changetype<Format>(params);
  const to = changetype<Format>(params + FORMAT_BYTES);
  const options = changetype<Options>(params + 160);
  for (let index: u32 = 0; index < options.texels; index++) {
    const texel = source + index * from.bytes;
    const out = dest + options.destOffset + index * to.bytes;
    const found =
      options.route === THROUGH_FLOATS
        ? convertValues(from, to, options, texel, out)
        : convertCodes(from, to, options, texel, out);
    if (found) {
      for (let kind = NAN; kind <= CLAMPED; kind++)
        store<u32>(dest + 4 * kind, word(dest, kind) + ((found >> kind) & 1));
    } else if (options.measure) {
      recordError(to, out);
    }
  }
}
