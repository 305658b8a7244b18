// 2×2 means of sRGB texels in linear light. Look-ups are most of the work.

import { params, TABLE } from '../shared/memory.as';
import { BUCKETS, srgbToUnits, unitsToSrgb } from '../shared/srgb-units.as';
import { HalveParams } from '../structs.as.generated';
import { byteMeans, quarter } from './halve-unorm8.as';

/** The light of a byte and of the same byte in the next three blocks. */
function unitsOfFour(code: usize): v128 {
  let units = v128.load32_zero((<usize>load<u8>(code)) << 2, TABLE);
  units = v128.load32_lane((<usize>load<u8>(code, 8)) << 2, units, 1, TABLE);
  units = v128.load32_lane((<usize>load<u8>(code, 16)) << 2, units, 2, TABLE);
  return v128.load32_lane((<usize>load<u8>(code, 24)) << 2, units, 3, TABLE);
}

/** `unitsToSrgb` in each lane. */
function codesOfFour(units: v128): v128 {
  const at = i32x4.shl(i32x4.shr_u(units, 10), 2);
  let words = v128.load32_zero(i32x4.extract_lane(at, 0), BUCKETS);
  words = v128.load32_lane(i32x4.extract_lane(at, 1), words, 1, BUCKETS);
  words = v128.load32_lane(i32x4.extract_lane(at, 2), words, 2, BUCKETS);
  words = v128.load32_lane(i32x4.extract_lane(at, 3), words, 3, BUCKETS);
  return i32x4.shr_u(i32x4.add(words, i32x4.shr_u(i32x4.shl(units, 22), 22)), 10);
}

function plainOfFour(upper: usize, lower: usize): v128 {
  const above = i32x4.add(inline.always(unitsOfFour(upper)), inline.always(unitsOfFour(upper + 4)));
  const below = i32x4.add(inline.always(unitsOfFour(lower)), inline.always(unitsOfFour(lower + 4)));
  return i32x4.shr_u(i32x4.add(above, below), 2);
}

/**
 * Rounds down, for quotients below 2²². The float32 quotient is then within a half of the exact one, so the whole
 * number nearest to it, which adding 2²³ finds, is right or one too many.
 */
function quotients(sums: v128, divisors: v128): v128 {
  const rounder = f32x4.splat(0x80_0000);
  const rough = f32x4.div(f32x4.convert_i32x4_u(sums), f32x4.convert_i32x4_s(divisors));
  const near = i32x4.sub(f32x4.add(rough, rounder), rounder);
  return i32x4.add(near, i32x4.shr_s(i32x4.sub(sums, i32x4.mul(near, divisors)), 31));
}

function weightedOfFour(upper: usize, lower: usize, a: v128, b: v128, c: v128, d: v128): v128 {
  let sums = i32x4.mul(inline.always(unitsOfFour(upper)), a);
  sums = i32x4.add(sums, i32x4.mul(inline.always(unitsOfFour(upper + 4)), b));
  sums = i32x4.add(sums, i32x4.mul(inline.always(unitsOfFour(lower)), c));
  sums = i32x4.add(sums, i32x4.mul(inline.always(unitsOfFour(lower + 4)), d));
  const weights = i32x4.add(i32x4.add(a, b), i32x4.add(c, d));
  return inline.always(quotients(sums, weights));
}

function meansOfFour(upper: usize, lower: usize, alphaWeighted: bool): v128 {
  let a = i32x4.shr_u(i32x4.shuffle(v128.load(upper), v128.load(upper, 16), 0, 2, 4, 6), 24);
  let b = i32x4.shr_u(i32x4.shuffle(v128.load(upper), v128.load(upper, 16), 1, 3, 5, 7), 24);
  let c = i32x4.shr_u(i32x4.shuffle(v128.load(lower), v128.load(lower, 16), 0, 2, 4, 6), 24);
  let d = i32x4.shr_u(i32x4.shuffle(v128.load(lower), v128.load(lower, 16), 1, 3, 5, 7), 24);
  const alpha = inline.always(byteMeans(a, b, c, d));
  let red: v128, green: v128, blue: v128;
  if (alphaWeighted && v128.any_true(v128.or(v128.or(v128.xor(a, b), v128.xor(a, c)), v128.xor(a, d)))) {
    // A clear block weighs each texel by 1.
    const clear = i32x4.eq(v128.or(v128.or(a, b), v128.or(c, d)), i32x4.splat(0));
    a = i32x4.sub(a, clear);
    b = i32x4.sub(b, clear);
    c = i32x4.sub(c, clear);
    d = i32x4.sub(d, clear);
    red = inline.always(weightedOfFour(upper, lower, a, b, c, d));
    green = inline.always(weightedOfFour(upper + 1, lower + 1, a, b, c, d));
    blue = inline.always(weightedOfFour(upper + 2, lower + 2, a, b, c, d));
  } else {
    red = inline.always(plainOfFour(upper, lower));
    green = inline.always(plainOfFour(upper + 1, lower + 1));
    blue = inline.always(plainOfFour(upper + 2, lower + 2));
  }
  return v128.or(
    v128.or(inline.always(codesOfFour(red)), i32x4.shl(inline.always(codesOfFour(green)), 8)),
    v128.or(i32x4.shl(inline.always(codesOfFour(blue)), 16), i32x4.shl(alpha, 24)),
  );
}

function weightedUnits(texel: usize, channel: usize, weighted: bool): u32 {
  return srgbToUnits(load<u8>(texel + channel)) * (weighted ? <u32>load<u8>(texel, 3) : 1);
}

export function srgb8Row(upper: usize, lower: usize, out: usize, width: u32, next: usize): void {
  const alphaWeighted = changetype<HalveParams>(params).alphaWeighted !== 0;
  const end = out + (width << 2);
  if (ASC_FEATURE_SIMD) {
    for (; out + 16 <= end; out += 16, upper += 32, lower += 32)
      v128.store(out, inline.always(meansOfFour(upper, lower, alphaWeighted)));
  }
  for (; out < end; out += 4, upper += 8, lower += 8) {
    const alphaSum =
      <u32>load<u8>(upper, 3) + load<u8>(upper + next, 3) + load<u8>(lower, 3) + load<u8>(lower + next, 3);
    const weighted = alphaWeighted && alphaSum > 0;
    for (let c: usize = 0; c < 3; c++) {
      const above = weightedUnits(upper, c, weighted) + weightedUnits(upper + next, c, weighted);
      const below = weightedUnits(lower, c, weighted) + weightedUnits(lower + next, c, weighted);
      store<u8>(out + c, unitsToSrgb((above + below) / (weighted ? alphaSum : 4)));
    }
    store<u8>(out, quarter(alphaSum), 3);
  }
}
