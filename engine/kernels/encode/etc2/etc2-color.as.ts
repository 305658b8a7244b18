// The twin of etc2-color.wgsl. Three codes are one number here, a byte each, with red on top.

import { choose, clamp, leastOf, sumOf } from '../../shared/lanes.as';
import { lookUp, TABLE, word } from '../../shared/memory.as';
import {
  add,
  divide,
  dotHalves,
  isBelow,
  loadVec,
  mul,
  or,
  shl,
  shr,
  splat,
  storeVec,
  sub,
  Vec,
  vec4,
  x,
  y,
  z,
} from '../../shared/vector.as';
import { DIFFERENTIAL, Etc2Limits, H_ROWS, T_ROWS } from '../../structs.as.generated';
import { DECODED, forgetAllVectors, hasTexel, inside, TEXELS } from '../block.as';

/** R, G and B of four colours. Then R and G as the halves of one lane, and each entry's sum of squares above its index. */
const PALETTE = memory.data(80, 16);
/** For each texel, in every lane: −8 R and −8 G as halves, then −8 B, then four times its sum of squares. */
const FACTORS = memory.data(16 * 48, 16);

let high: u32 = 0;
let low: u32 = 0;
let colorError: i32 = 0;
/** What `bestHalf` found beside its codes. */
let halfRow: u32 = 0;
let halfError: i32 = 0;

function packed(codes: Vec): i32 {
  return (x(codes) << 16) | (y(codes) << 8) | z(codes);
}

function unpacked(codes: i32): Vec {
  return vec4(codes >> 16, (codes >> 8) & 255, codes & 255, 0);
}

function widened(code: i32, bits: i32): i32 {
  return (code << (8 - bits)) | (code >> (2 * bits - 8));
}

function nearestCodes(color: Vec, bits: i32): Vec {
  const scaled = add(mul(clamp(color, splat(0), splat(255)), splat((1 << bits) - 1)), splat(128));
  return shr(add(scaled, shr(scaled, 8)), 8);
}

function setPalette(first: i32, second: i32, bits: i32, row: u32): void {
  forgetAllVectors();
  const isFirst = isBelow(vec4(0, 1, 2, 3), splat(row / 8));
  let squares = splat(0);
  for (let channel = 0; channel < 3; channel++) {
    const a = splat(widened((first >> (16 - 8 * channel)) & 255, bits));
    const b = splat(widened((second >> (16 - 8 * channel)) & 255, bits));
    const entries = clamp(add(choose(b, a, isFirst), loadVec(TABLE, row)), splat(0), splat(255));
    storeVec(PALETTE, channel, entries);
    squares = add(squares, dotHalves(entries, entries));
  }
  storeVec(PALETTE, 3, or(loadVec(PALETTE, 0), shl(loadVec(PALETTE, 1), 16)));
  storeVec(PALETTE, 4, add(shl(squares, 2), vec4(0, 1, 2, 3)));
}

/** The error of the nearest entry, above its index. */
function nearestEntry(texel: u32): i32 {
  const own = FACTORS + 48 * texel;
  const products = add(
    dotHalves(loadVec(PALETTE, 3), loadVec(own, 0)),
    dotHalves(loadVec(PALETTE, 2), loadVec(own, 1)),
  );
  return leastOf(add(products, loadVec(PALETTE, 4))) + load<i32>(own, 32);
}

/** It stops once the error has reached `enough`. */
function paletteError(mask: u32, enough: i32): i32 {
  let error = 0;
  for (let rest = mask & inside; rest !== 0 && error < enough; rest &= rest - 1)
    error += nearestEntry(ctz(rest)) >> 2;
  return error;
}

function keepPalette(mask: u32): void {
  for (let rest = mask; rest !== 0; rest &= rest - 1) {
    const texel = ctz(rest);
    const index = <u32>nearestEntry(texel) & 3;
    storeVec(
      DECODED,
      texel,
      vec4(word(PALETTE, index), word(PALETTE, 4 + index), word(PALETTE, 8 + index), 255),
    );
    low |= ((index & 1) | ((index & 2) << 15)) << (4 * (texel & 3) + (texel >> 2));
  }
}

function keep(error: i32, word: u32): void {
  colorError = error;
  high = word;
  low = 0;
}

function meanColor(mask: u32): i32 {
  const counted = (mask & inside) === 0 ? mask : mask & inside;
  const count = <i32>popcnt(counted);
  let sum = splat(count / 2);
  for (let rest = counted; rest !== 0; rest &= rest - 1) sum = add(sum, loadVec(TEXELS, ctz(rest)));
  return packed(divide(sum, count));
}

function placeAlong(texel: u32, direction: Vec): i32 {
  return sumOf(mul(loadVec(TEXELS, texel), direction));
}

function twiceMiddle(mask: u32, direction: Vec): i32 {
  let least = i32.MAX_VALUE;
  let most = -i32.MAX_VALUE;
  for (let rest = mask; rest !== 0; rest &= rest - 1) {
    const place = placeAlong(ctz(rest), direction);
    least = min(least, place);
    most = max(most, place);
  }
  return least + most;
}

/** Its codes are less than `reach` above those of `near`, and at most that much below. */
function bestHalf(mask: u32, bits: i32, near: i32, reach: i32, shifts: i32): i32 {
  const mean = meanColor(mask);
  const centering = (twiceMiddle(mask, vec4(1, 1, 1, 0)) - 2 * sumOf(unpacked(mean))) / 6;
  let best = 0;
  halfError = i32.MAX_VALUE;
  for (let row: u32 = 0; row < T_ROWS; row++) {
    for (let turn = -shifts, last = -1; turn <= shifts + 1; turn++) {
      const shift = turn > shifts ? centering : turn * (3 + <i32>lookUp(4 * row) / 8);
      const own = nearestCodes(add(unpacked(mean), splat(shift)), bits);
      const codes = packed(
        clamp(own, sub(unpacked(near), splat(reach)), add(unpacked(near), splat(reach - 1))),
      );
      if (codes === last) continue;
      last = codes;
      setPalette(codes, codes, bits, row);
      const error = paletteError(mask, halfError);
      if (error >= halfError) continue;
      best = codes;
      halfRow = row;
      halfError = error;
    }
  }
  return best;
}

function tryHalves(mode: u32, shifts: i32): void {
  const mask: u32 = mode & 1 ? 0x00ff : 0x3333;
  const differential = mode >= DIFFERENTIAL;
  const bits = 4 + i32(differential);
  const a = bestHalf(mask, bits, 0, 32, shifts);
  const firstRow = halfRow;
  const firstError = halfError;
  if (firstError >= colorError) return;
  const b = bestHalf(0xffff - mask, bits, a, differential ? 4 : 32, shifts);
  if (firstError + halfError >= colorError) return;
  const bytes = differential ? 8 * a + ((b + 0x202020 - a) & 0x070707) : 16 * a + b;
  keep(firstError + halfError, ((<u32>bytes) << 8) | (firstRow << 5) | (halfRow << 2) | mode);
  setPalette(a, a, bits, firstRow);
  keepPalette(mask);
  setPalette(b, b, bits, halfRow);
  keepPalette(0xffff - mask);
}

function overflowing(given: u32, channel: u32): u32 {
  let bits = given | DIFFERENTIAL;
  const lowest: u32 = 24 - 8 * channel;
  for (let before: u32 = 24; before > lowest; before -= 8) bits |= (bits & (4 << before)) << 5;
  const sum = ((bits >> (lowest + 3)) & 3) + ((bits >> lowest) & 3);
  return bits | ((sum < 4 ? 4 : 0xe0) << lowest);
}

function color444(codes: i32): u32 {
  return ((codes >> 8) & 0xf00) | ((codes >> 4) & 0xf0) | (codes & 15);
}

function twoColorWord(first: u32, second: u32, row: u32): u32 {
  const distance = row & 7;
  if (row < H_ROWS) {
    const fields = ((first >> 10) << 27) | ((first & 0x3ff) << 16) | (second << 4);
    return overflowing(fields | ((distance >> 1) << 2) | (distance & 1), 0);
  }
  const fields = ((first >> 5) << 24) | (((first >> 3) & 3) << 19) | ((first & 7) << 15) | (second << 3);
  return overflowing(fields | (distance & 4) | ((distance >> 1) & 1), 1);
}

function splitMask(split: u32): u32 {
  const direction =
    split === 0
      ? vec4(1, -1, 0, 0)
      : split === 1
        ? vec4(0, 1, -1, 0)
        : vec4(split === 2 ? -1 : 1, split - 2, 1, 0);
  const middle: i32 = twiceMiddle(0xffff, direction);
  let mask: u32 = 0;
  for (let texel: u32 = 0; texel < 16; texel++)
    mask |= (placeAlong(texel, direction) * 2 > middle ? 1 : 0) << texel;
  return mask;
}

function tryTwoColors(mask: u32): void {
  if (mask === 0) return;
  const a = packed(nearestCodes(unpacked(meanColor(mask)), 4));
  const b = packed(nearestCodes(unpacked(meanColor(0xffff - mask)), 4));
  for (let turn: u32 = 0; turn < 24 && a !== b; turn++) {
    const row = turn >= H_ROWS ? turn : T_ROWS + (turn & 7);
    const swap = turn >= H_ROWS ? u32(a > b) !== (turn & 1) : turn >= 8;
    const first = swap ? b : a;
    const second = swap ? a : b;
    setPalette(first, second, 4, row);
    const error = paletteError(0xffff, colorError);
    if (error >= colorError) continue;
    keep(error, twoColorWord(color444(first), color444(second), row));
    keepPalette(0xffff);
  }
}

function planeCodes(eightieths: Vec): Vec {
  const most = vec4(63, 127, 63, 0);
  return clamp(divide(add(mul(eightieths, most), splat(10200)), 20400), splat(0), most);
}

function planeColor(codes: Vec): Vec {
  return vec4(widened(x(codes), 6), widened(y(codes), 7), widened(z(codes), 6), 255);
}

function tryPlane(): void {
  let origin = splat(0);
  let across = origin;
  let down = origin;
  for (let texel = 0; texel < 16; texel++) {
    const color = loadVec(TEXELS, texel);
    origin = add(origin, mul(color, splat(5)));
    across = add(across, mul(color, splat(2 * (texel & 3) - 3)));
    down = add(down, mul(color, splat(2 * (texel >> 2) - 3)));
  }
  origin = sub(origin, mul(add(across, down), splat(3)));
  const o = planeCodes(origin);
  const h = planeCodes(add(origin, shl(across, 3)));
  const v = planeCodes(add(origin, shl(down, 3)));

  const start = planeColor(o);
  const right = sub(planeColor(h), start);
  const below = sub(planeColor(v), start);
  colorError = 0;
  for (let texel = 0; texel < 16; texel++) {
    const quarters = add(add(mul(right, splat(texel & 3)), mul(below, splat(texel >> 2))), splat(2));
    const color = clamp(add(start, shr(quarters, 2)), splat(0), splat(255));
    storeVec(DECODED, texel, color);
    const miss = mul(sub(color, loadVec(TEXELS, texel)), vec4(1, 1, 1, 0));
    if (hasTexel(inside, texel)) colorError += sumOf(mul(miss, miss));
  }
  const redGreen = (x(o) << 25) | ((y(o) >> 6) << 24) | ((y(o) & 63) << 17);
  const blue = ((z(o) >> 5) << 16) | (((z(o) >> 3) & 3) << 11) | ((z(o) & 7) << 7);
  high = overflowing(redGreen | blue | ((x(h) >> 1) << 2) | (x(h) & 1), 2);
  low = (y(h) << 25) | (z(h) << 19) | (x(v) << 13) | (y(v) << 6) | z(v);
}

/** It fills `DECODED`, with an alpha of 255. */
export function encodeColor(limits: Etc2Limits): u64 {
  for (let texel: u32 = 0; texel < 16; texel++) {
    const color = loadVec(TEXELS, texel);
    storeVec(FACTORS, 3 * texel, splat(((-8 * x(color)) & 0xffff) | ((-8 * y(color)) << 16)));
    storeVec(FACTORS, 3 * texel + 1, splat(-8 * z(color)));
    storeVec(
      FACTORS,
      3 * texel + 2,
      splat(4 * (x(color) * x(color) + y(color) * y(color) + z(color) * z(color))),
    );
  }
  tryPlane();
  for (let mode: u32 = 0; mode < 4 && colorError > 0; mode++) tryHalves(mode, limits.shifts);
  for (let split: u32 = 0; split < limits.splits && colorError > 0; split++) tryTwoColors(splitMask(split));
  return ((<u64>high) << 32) | low;
}
