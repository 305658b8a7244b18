// A line is two endpoints and the palette between them, for some texels and channels of a block. indices.wgsl
// describes the fields. This is the twin of range-codes.wgsl where the line has a range, and else of bit-codes.wgsl.

import { lanesOf } from '../../shared/lanes.as';
import { TABLE } from '../../shared/memory.as';
import {
  add,
  and,
  isBelow,
  mul,
  shl,
  shr,
  splat,
  sub,
  Vec,
  vec4,
  w,
  x,
  xor,
  y,
  z,
} from '../../shared/vector.as';

@unmanaged
class Line {
  largestCodes!: Vec;
  /** 256 times the factor that repeats a code's bits. */
  widening!: Vec;
  range!: u32;
  grey!: bool;
  texels!: u32;
  pBits!: u32;
  lastIndex!: i32;
  weightBits!: i32;
  /** 256 times the weight of one index. */
  weightStep!: i32;
  high!: u32;
  lowMost!: i32;
  highLeast!: i32;
}

/** The line that is being worked on. */
export const line = changetype<Line>(memory.data(offsetof<Line>(), 16));

function wideningOf(bits: u32): i32 {
  return ((1 << bits) + 1) << (16 - 2 * bits);
}

export function setBits(channels: u32, bits: u32, greenBits: u32 = bits): void {
  line.largestCodes = and(
    sub(vec4(1 << bits, 1 << greenBits, 1 << bits, 1 << bits), splat(1)),
    lanesOf(channels),
  );
  line.widening = vec4(wideningOf(bits), wideningOf(greenBits), wideningOf(bits), wideningOf(bits));
  line.range = 0;
  line.grey = false;
}

export function setPalette(lastIndex: i32, weightBits: i32): void {
  line.lastIndex = lastIndex;
  line.weightBits = weightBits;
  line.weightStep = (256 << weightBits) / lastIndex;
}

/** In place of `setBits` and `setPalette`. */
export function setRange(channels: u32, range: u32, lastIndex: i32): void {
  line.range = range;
  line.largestCodes = and(codesBelow(splat(255)), lanesOf(channels));
  line.lastIndex = lastIndex;
  line.weightStep = 16383 / lastIndex;
}

export function setSides(high: u32, lowMost: i32, highLeast: i32): void {
  line.high = high;
  line.lowMost = lowMost;
  line.highLeast = highLeast;
}

function rangeBytes(at: Vec, byte: u32): Vec {
  const bytes = shl(add(at, splat(line.range)), 2);
  const start = TABLE + byte;
  return vec4(
    load<u8>(start + x(bytes)),
    load<u8>(start + y(bytes)),
    load<u8>(start + z(bytes)),
    load<u8>(start + w(bytes)),
  );
}

/** The 8-bit values that codes stand for. */
export function widened(codes: Vec): Vec {
  return line.range ? rangeBytes(codes, 0) : shr(mul(codes, line.widening), 8);
}

/** The largest codes that do not exceed the values. */
export function codesBelow(values: Vec): Vec {
  if (line.range) return rangeBytes(values, 1);
  const codes = shr(mul(values, add(line.largestCodes, splat(1))), 8);
  return add(codes, isBelow(values, widened(codes)));
}

/** Of a line that has a range, in 64ths. */
function exactEntry(first: Vec, second: Vec, index: i32): Vec {
  const repeated = (index * line.weightStep) >> 8;
  return add(shl(first, 6), mul(sub(second, first), splat(repeated + (repeated >> 5))));
}

function topByte(exact: Vec): Vec {
  return shr(add(add(shl(exact, 8), exact), splat(32)), 14);
}

/** 1 in each channel of an entry whose nearest code is another one. */
export function roundingMisses(first: Vec, second: Vec, index: i32): Vec {
  if (!line.range) return splat(0);
  const exact = inline.always(exactEntry(first, second, index));
  return and(xor(shr(add(exact, splat(32)), 6), topByte(exact)), splat(1));
}

export function interpolate(first: Vec, second: Vec, index: i32): Vec {
  if (line.range) return topByte(inline.always(exactEntry(first, second, index)));
  const weight = splat((index * line.weightStep + 128) >> 8);
  const half = splat(1 << (line.weightBits - 1));
  return add(first, shr(add(mul(sub(second, first), weight), half), line.weightBits));
}
