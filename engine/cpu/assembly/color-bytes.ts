// Colour conversion between four-channel 8-bit formats, in integers.
// The parameters end with `contributions` and `codeBuckets`: see color-tables.ts.

import { dest, params, source, word } from './window';

/** The byte at which the tables start in the parameters. */
const TABLES: usize = 32;
const FULL_SCALE: i32 = 1 << 24;
const FIRST_BUCKET: u32 = 0x3f80;
/** Bytes of one channel's contributions. */
const CHANNEL: usize = 256 * 16;

/** The address that bucket 0 of an output byte would have. It may wrap around. */
function bucketsOf(byte: u32): usize {
  return params + TABLES + ((word(params, 4 + byte) - FIRST_BUCKET) << 2);
}

function contributionAt(terms: usize, code: usize): usize {
  return terms + ((<usize>load<u8>(code)) << 4);
}

/** One texel's codes, in the first three lanes. */
function codesOf(texel: usize, terms: usize, buckets: v128, least: v128, most: v128): v128 {
  const units = i32x4.add(
    i32x4.add(v128.load(contributionAt(terms, texel)), v128.load(contributionAt(terms, texel + 1), CHANNEL)),
    v128.load(contributionAt(terms, texel + 2), 2 * CHANNEL),
  );
  const bits = f32x4.convert_i32x4_s(i32x4.min_s(i32x4.max_s(units, least), most));
  const at = i32x4.add(i32x4.shl(i32x4.shr_u(bits, 16), 2), buckets);
  let words = v128.load32_zero(i32x4.extract_lane(at, 0));
  words = v128.load32_lane(i32x4.extract_lane(at, 1), words, 1);
  words = v128.load32_lane(i32x4.extract_lane(at, 2), words, 2);
  return i32x4.shr_u(i32x4.add(words, bits), 16);
}

export function colorBytes(): void {
  const terms = params + TABLES;
  let texel = source;
  let out = dest + word(params, 1);
  const end = out + (word(params, 0) << 2);
  if (ASC_FEATURE_SIMD) {
    const buckets = i32x4(<i32>bucketsOf(0), <i32>bucketsOf(1), <i32>bucketsOf(2), 0);
    const least = i32x4.splat(1);
    const most = i32x4.splat(FULL_SCALE);
    const alphas = i32x4.splat(0xff000000);
    for (; out + 16 <= end; out += 16, texel += 16) {
      const first = inline.always(codesOf(texel, terms, buckets, least, most));
      const second = inline.always(codesOf(texel + 4, terms, buckets, least, most));
      const third = inline.always(codesOf(texel + 8, terms, buckets, least, most));
      const fourth = inline.always(codesOf(texel + 12, terms, buckets, least, most));
      const colours = i8x16.narrow_i16x8_u(
        i16x8.narrow_i32x4_u(first, second),
        i16x8.narrow_i32x4_u(third, fourth),
      );
      v128.store(out, v128.bitselect(v128.load(texel), colours, alphas));
    }
  }
  for (; out < end; out += 4, texel += 4) {
    for (let byte: u32 = 0; byte < 3; byte++) {
      const sums = terms + (byte << 2);
      const units =
        load<i32>(contributionAt(sums, texel)) +
        load<i32>(contributionAt(sums, texel + 1), CHANNEL) +
        load<i32>(contributionAt(sums, texel + 2), 2 * CHANNEL);
      const bits = reinterpret<u32>(<f32>min(max(units, 1), FULL_SCALE));
      store<u8>(out + byte, (word(bucketsOf(byte), bits >> 16) + bits) >> 16);
    }
    store<u8>(out + 3, load<u8>(texel + 3));
  }
}
