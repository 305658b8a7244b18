// The conversions on either side of work in float32, for ordinary texels. They give the bytes of convert.as.ts, which
// takes any run of texels that they refuse. Codes of 8 bits go by tables in scratch memory.

import { dest, lookUp, scratch, source } from '../shared/memory.as';
import {
  ConvertParams,
  PICK_ONE,
  PICK_ZERO,
  SRGB,
  SRGB_SOURCE_VALUES,
  SRGB_THRESHOLDS,
} from '../structs.as.generated';

const ONE: i32 = 0x3f800000;
const INFINITY: u32 = 0x7f800000;

/** Floats with the same top 16 bits share a bucket. Those under 2⁻¹³ are code 0 by either curve. */
const LEAST: i32 = 114 << 23;
const BUCKETS: u32 = ((ONE - LEAST) >> 16) + 1;

function constantOf(pick: u32): u32 {
  return pick === PICK_ONE ? ONE : 0;
}

/** 256 values for each channel of the result. */
export function tabulateValues(options: ConvertParams): void {
  for (let channel: u32 = 0; channel < options.dest.channels; channel++) {
    const pick = options.picks[channel];
    for (let code: u32 = 0; code < 256; code++) {
      let bits = reinterpret<u32>(<f32>code / 255);
      if (pick >= PICK_ZERO) bits = constantOf(pick);
      else if (options.decodeSrgb && pick < 3) bits = lookUp(SRGB_SOURCE_VALUES + code);
      store<u32>(scratch + 4 * (256 * channel + code), bits);
    }
  }
}

export function bytesToFloats(options: ConvertParams, first: u32, count: u32): void {
  const fromBytes = options.source.bytes;
  const toBytes = options.dest.bytes;
  for (let channel: u32 = 0; channel < options.dest.channels; channel++) {
    const pick = options.picks[channel];
    const values = scratch + 1024 * channel;
    const byte: u32 = pick < PICK_ZERO ? options.source.offsets[pick] >> 3 : 0;
    let from = source + first * fromBytes + byte;
    let to = dest + options.destOffset + first * toBytes + 4 * channel;
    for (const end = to + count * toBytes; to < end; from += fromBytes, to += toBytes)
      store<u32>(to, load<u32>(values + 4 * <u32>load<u8>(from)));
  }
}

/** It refuses NaN and Inf. */
export function floatsToFloats(options: ConvertParams, first: u32, count: u32): bool {
  const fromBytes = options.source.bytes;
  const toBytes = options.dest.bytes;
  for (let channel: u32 = 0; channel < options.dest.channels; channel++) {
    const pick = options.picks[channel];
    let from = source + first * fromBytes + 4 * pick;
    let to = dest + options.destOffset + first * toBytes + 4 * channel;
    for (const end = to + count * toBytes; to < end; from += fromBytes, to += toBytes) {
      const bits = pick < PICK_ZERO ? load<u32>(from) : constantOf(pick);
      if ((bits & INFINITY) === INFINITY) return false;
      store<u32>(to, bits);
    }
  }
  return true;
}

/** The least float that rounds to a code, as bits. */
function thresholdOf(code: u32, encoded: bool): i32 {
  if (code > 255) return i32.MAX_VALUE;
  if (encoded) return lookUp(SRGB_THRESHOLDS + code);
  const boundary = (<f64>code - 0.5) / 255;
  const rounded = <f32>boundary;
  return reinterpret<i32>(rounded) + i32(<f64>rounded < boundary);
}

/** A bucket holds at most one threshold. Its entry plus a float's bits has the float's code in its third byte. */
function tabulateCurve(entries: usize, encoded: bool): void {
  let code: u32 = 0;
  let next = thresholdOf(1, encoded);
  for (let bucket: u32 = 0; bucket < BUCKETS; bucket++) {
    const start = LEAST + <i32>(bucket << 16);
    if (next <= start) next = thresholdOf(++code + 1, encoded);
    store<i32>(entries + 4 * bucket, <i32>(code << 16) + max(0, start + 0x10000 - next) - start);
  }
}

/** The buckets of linear codes, then those of the result's colour. */
export function tabulateCodes(options: ConvertParams): void {
  tabulateCurve(scratch, false);
  tabulateCurve(scratch + 4 * BUCKETS, options.dest.encoding === SRGB);
}

/** Vectors that are loaded, because V8 would build constants anew in every turn of a loop. */
const CONSTANTS = memory.data<i32>([LEAST, ONE]);

/** Both formats have four channels, in the same order. It needs SIMD, and refuses NaN and Inf. */
export function floatsToBytes(options: ConvertParams, first: u32, count: u32): bool {
  const opaque = options.picks[3] === PICK_ONE;
  const linear = scratch;
  const color = scratch + 4 * BUCKETS;
  const least = v128.load32_splat(CONSTANTS);
  const one = v128.load32_splat(CONSTANTS, 4);
  let clamped: u32 = 0;
  let from = source + 16 * first;
  let to = dest + options.destOffset + 4 * first;
  for (const end = to + 4 * count; to < end; from += 16, to += 4) {
    let bits = v128.load(from);
    if (opaque) bits = i32x4.replace_lane(bits, 3, ONE);
    if (!i32x4.all_true(f32x4.eq(f32x4.sub(bits, bits), i32x4.splat(0)))) return false;
    clamped += u32(v128.any_true(v128.or(f32x4.lt(bits, i32x4.splat(0)), i32x4.gt_s(bits, one))));
    const held = i32x4.min_s(i32x4.max_s(bits, least), one);
    const at = i32x4.shl(i32x4.shr_u(i32x4.sub(held, least), 16), 2);
    let entries = v128.load32_zero(color + i32x4.extract_lane(at, 0));
    entries = v128.load32_lane(color + i32x4.extract_lane(at, 1), entries, 1);
    entries = v128.load32_lane(color + i32x4.extract_lane(at, 2), entries, 2);
    entries = v128.load32_lane(linear + i32x4.extract_lane(at, 3), entries, 3);
    const codes = i32x4.shr_u(i32x4.add(entries, held), 16);
    const halves = i16x8.narrow_i32x4_u(codes, codes);
    v128.store32_lane(to, i8x16.narrow_i16x8_u(halves, halves), 0);
  }
  store<u32>(dest, load<u32>(dest, 8) + clamped, 8);
  return true;
}
