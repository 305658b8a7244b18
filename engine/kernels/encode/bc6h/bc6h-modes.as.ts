// What each of BC6H's modes can make of a pair of endpoints for each subset, and the bits of a block.
// bc6h-modes.wgsl says what a mode's four numbers are.

import { choose, clamp } from '../../shared/lanes.as';
import { lookUp, params, word } from '../../shared/memory.as';
import {
  add,
  and,
  divide,
  greater,
  isBelow,
  isEqual,
  lesser,
  loadVec,
  magnitude,
  mul,
  shl,
  shr,
  splat,
  storeVec,
  sub,
  Vec,
  vec4,
  xor,
} from '../../shared/vector.as';
import { Bc6hParams, FIRST_PARTITIONED_MODE, LAYOUT_WORDS, LAYOUTS_START } from '../../structs.as.generated';
import { blockParams, put } from '../block.as';

/** Four vectors: the endpoints of the first subset, then of the second. */
export const ENDPOINTS_BYTES = 64;

const FIELDS = memory.data(ENDPOINTS_BYTES, 16);

function signBits(): i32 {
  return i32(blockParams().least < 0);
}

function bitsOf(place: u32): i32 {
  return changetype<Bc6hParams>(params).modes[place].w;
}

function hasDeltas(place: u32): bool {
  return changetype<Bc6hParams>(params).modes[place].x < bitsOf(place);
}

function largestCode(place: u32): i32 {
  return (1 << (bitsOf(place) - signBits())) - 1;
}

function withSignOf(signed: Vec, size: Vec): Vec {
  const negative = shr(signed, 31);
  return sub(xor(size, negative), negative);
}

/** The format interpolates 16-bit values, and scales the result by 31/64, or by 31/32 if it is signed. */
export function halfOf(values: Vec): Vec {
  return withSignOf(values, shr(mul(magnitude(values), splat(31)), 6 - signBits()));
}

/** The least value whose half this is. */
export function valueOf(halves: Vec): Vec {
  return withSignOf(halves, divide(add(shl(magnitude(halves), 6 - signBits()), splat(30)), 31));
}

export function unquantized(place: u32, codes: Vec): Vec {
  const size = magnitude(codes);
  const middle = shr(shl(add(add(size, size), splat(1)), 16 - bitsOf(place)), 1);
  const value = choose(middle, splat(0xffff >> signBits()), isEqual(size, splat(largestCode(place))));
  return withSignOf(codes, and(value, isBelow(splat(0), size)));
}

/** Moves the codes to the nearest that the mode can store. */
export function makeStorable(place: u32, codes: usize): void {
  const mode = changetype<Bc6hParams>(params).modes[place];
  const reach = hasDeltas(place)
    ? vec4(1 << (mode.x - 1), 1 << (mode.y - 1), 1 << (mode.z - 1), 1)
    : splat(0xffff);
  const most = splat(largestCode(place));
  const least = splat(-largestCode(place) * signBits());
  const base = clamp(loadVec(codes), least, most);
  const low = greater(sub(base, reach), least);
  const high = lesser(sub(add(base, reach), splat(1)), most);
  for (let end: u32 = 0; end < 4; end++) storeVec(codes, end, clamp(loadVec(codes, end), low, high));
}

export function storeNearestCodes(place: u32, values: usize, codes: usize): void {
  for (let end: u32 = 0; end < 4; end++) {
    const value = loadVec(values, end);
    storeVec(codes, end, withSignOf(value, shr(magnitude(value), 16 - bitsOf(place))));
  }
  makeStorable(place, codes);
}

export function putBc6hEndpoints(block: usize, place: u32, codes: usize): void {
  const base = hasDeltas(place) ? loadVec(codes) : splat(0);
  storeVec(FIELDS, 0, loadVec(codes));
  for (let end: u32 = 1; end < 4; end++) storeVec(FIELDS, end, sub(loadVec(codes, end), base));
  const layout = LAYOUTS_START + LAYOUT_WORDS * place;
  const numberBits = lookUp(layout + 1);
  const end: u32 = place >= FIRST_PARTITIONED_MODE ? 77 : 65;
  put(block, lookUp(layout), numberBits);
  for (let bit = numberBits; bit < end; bit++) {
    const from = lookUp(layout + bit);
    put(block, word(FIELDS, from >> 4) >> (from & 15), 1);
  }
}
