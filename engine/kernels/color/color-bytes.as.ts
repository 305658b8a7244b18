// Colour conversion between four-channel 8-bit formats, in integers.
// The table holds `contributions`, then `codeBuckets`: see color-tables.ts.

import { dest, params, source, TABLE, word } from '../shared/memory.as';
import { ColorBytesParams, FIRST_BUCKET } from '../structs.as.generated';

const FULL_SCALE: i32 = 1 << 24;
/** Where bucket 0 would be, of buckets that start the table. */
const BUCKET_ZERO: u32 = <u32>TABLE - 4 * FIRST_BUCKET;
/** Bytes of one channel's contributions. */
const CHANNEL: usize = 256 * 16;

/** Vectors that are loaded, because V8 would build constants anew in every turn of a loop. */
const CONSTANTS = memory.data<u32>([1, FULL_SCALE, 0xff000000, BUCKET_ZERO]);

function contributionAt(code: usize): usize {
  return (<usize>load<u8>(code)) << 4;
}

/** One texel's codes, in the first three lanes. */
function codesOf(texel: usize, buckets: v128, least: v128, most: v128): v128 {
  const units = i32x4.add(
    i32x4.add(v128.load(contributionAt(texel), TABLE), v128.load(contributionAt(texel + 1), TABLE + CHANNEL)),
    v128.load(contributionAt(texel + 2), TABLE + 2 * CHANNEL),
  );
  const bits = f32x4.convert_i32x4_s(i32x4.min_s(i32x4.max_s(units, least), most));
  const at = i32x4.add(i32x4.shl(i32x4.shr_u(bits, 16), 2), buckets);
  let words = v128.load32_zero(i32x4.extract_lane(at, 0));
  words = v128.load32_lane(i32x4.extract_lane(at, 1), words, 1);
  words = v128.load32_lane(i32x4.extract_lane(at, 2), words, 2);
  return i32x4.shr_u(i32x4.add(words, bits), 16);
}

export function colorBytes(): void {
  const options = changetype<ColorBytesParams>(params);
  let texel = source;
  let out = dest + options.destOffset;
  const end = out + (options.texels << 2);
  if (ASC_FEATURE_SIMD) {
    const starts = v128.load(changetype<usize>(options.buckets));
    const buckets = i32x4.add(i32x4.shl(starts, 2), v128.load32_splat(CONSTANTS, 12));
    const least = v128.load32_splat(CONSTANTS);
    const most = v128.load32_splat(CONSTANTS, 4);
    const alphas = v128.load32_splat(CONSTANTS, 8);
    for (; out + 16 <= end; out += 16, texel += 16) {
      const first = inline.always(codesOf(texel, buckets, least, most));
      const second = inline.always(codesOf(texel + 4, buckets, least, most));
      const third = inline.always(codesOf(texel + 8, buckets, least, most));
      const fourth = inline.always(codesOf(texel + 12, buckets, least, most));
      const colors = i8x16.narrow_i16x8_u(
        i16x8.narrow_i32x4_u(first, second),
        i16x8.narrow_i32x4_u(third, fourth),
      );
      v128.store(out, v128.bitselect(v128.load(texel), colors, alphas));
    }
  }
  for (; out < end; out += 4, texel += 4) {
    for (let byte: u32 = 0; byte < 3; byte++) {
      const sums = TABLE + (byte << 2);
      const units =
        load<i32>(sums + contributionAt(texel)) +
        load<i32>(sums + contributionAt(texel + 1), CHANNEL) +
        load<i32>(sums + contributionAt(texel + 2), 2 * CHANNEL);
      const bits = reinterpret<u32>(<f32>min(max(units, 1), FULL_SCALE));
      store<u8>(out + byte, (word(BUCKET_ZERO, options.buckets[byte] + (bits >> 16)) + bits) >> 16);
    }
    store<u8>(out + 3, load<u8>(texel + 3));
  }
}
