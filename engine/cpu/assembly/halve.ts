// 2×2 steps of the 8-bit RGBA formats, several levels a band.

import { srgbToUnits, unitsToSrgb } from './srgb-units';
import { dest, params, source, word } from './window';

/** Makes `width` texels from two rows. `next` is the distance to a texel's right neighbour: 4, or 0. */
type RowKernel = (upper: usize, lower: usize, out: usize, width: u32, next: usize) => void;

/** Adding 1, and 1 more when the quotient is odd, sends ties to even. */
function quarter(sum: u32): u32 {
  return (sum + 1 + ((sum >> 2) & 1)) >> 2;
}

/** The means of two 2×2 blocks, in 16-bit lanes. */
function meansOfTwo(upper: usize, lower: usize): v128 {
  const sideBySide = i8x16(0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15);
  const one = i16x8.splat(1);
  const sum = i16x8.add(
    i16x8.extadd_pairwise_i8x16_u(i8x16.swizzle(v128.load(upper), sideBySide)),
    i16x8.extadd_pairwise_i8x16_u(i8x16.swizzle(v128.load(lower), sideBySide)),
  );
  return i16x8.shr_u(i16x8.add(i16x8.add(sum, one), v128.and(i16x8.shr_u(sum, 2), one)), 2);
}

function unorm8Row(upper: usize, lower: usize, out: usize, width: u32, next: usize): void {
  const end = out + (width << 2);
  if (ASC_FEATURE_SIMD) {
    for (; out + 16 <= end; out += 16, upper += 32, lower += 32) {
      v128.store(
        out,
        i8x16.narrow_i16x8_u(
          inline.always(meansOfTwo(upper, lower)),
          inline.always(meansOfTwo(upper + 16, lower + 16)),
        ),
      );
    }
  }
  for (; out < end; out += 4, upper += 8, lower += 8) {
    for (let c: usize = 0; c < 4; c++) {
      const left = <u32>load<u8>(upper + c) + load<u8>(lower + c);
      store<u8>(out + c, quarter(left + load<u8>(upper + next + c) + load<u8>(lower + next + c)));
    }
  }
}

function linear(texel: usize, channel: usize): u32 {
  return srgbToUnits(load<u8>(texel + channel));
}

function plainChannel(a: usize, b: usize, c: usize, d: usize, channel: usize): u32 {
  return unitsToSrgb(
    (linear(a, channel) + linear(b, channel) + linear(c, channel) + linear(d, channel)) >> 2,
  );
}

function alphaOf(texel: usize): u32 {
  return load<u8>(texel, 3);
}

function weightedChannel(a: usize, b: usize, c: usize, d: usize, channel: usize, alphaSum: u32): u32 {
  const upper = linear(a, channel) * alphaOf(a) + linear(b, channel) * alphaOf(b);
  return unitsToSrgb((upper + linear(c, channel) * alphaOf(c) + linear(d, channel) * alphaOf(d)) / alphaSum);
}

function srgb8Row(upper: usize, lower: usize, out: usize, width: u32, next: usize): void {
  const alphaWeighted = word(params, 3) !== 0;
  for (const end = out + (width << 2); out < end; out += 4, upper += 8, lower += 8) {
    const b = upper + next;
    const d = lower + next;
    const alphaSum = alphaOf(upper) + alphaOf(b) + alphaOf(lower) + alphaOf(d);
    // Only equal alphas add up to four times the bits that they share.
    const even = alphaSum === (alphaOf(upper) & alphaOf(b) & alphaOf(lower) & alphaOf(d)) << 2;
    let texel = quarter(alphaSum) << 24;
    if (even || !alphaWeighted) {
      texel |= inline.always(plainChannel(upper, b, lower, d, 0));
      texel |= inline.always(plainChannel(upper, b, lower, d, 1)) << 8;
      texel |= inline.always(plainChannel(upper, b, lower, d, 2)) << 16;
    } else {
      texel |= inline.always(weightedChannel(upper, b, lower, d, 0, alphaSum));
      texel |= inline.always(weightedChannel(upper, b, lower, d, 1, alphaSum)) << 8;
      texel |= inline.always(weightedChannel(upper, b, lower, d, 2, alphaSum)) << 16;
    }
    store<u32>(out, texel);
  }
}

function halve(row: RowKernel): void {
  let from = source;
  let fromWidth = word(params, 0);
  let fromHeight = word(params, 1);
  for (let level: u32 = 0; level < word(params, 2); level++) {
    const width = word(params, 4 + 4 * level);
    const height = word(params, 5 + 4 * level);
    const to = dest + word(params, 6 + 4 * level);
    // A level that is one texel wide or high stands in for its own missing neighbours.
    const below = fromHeight > 1 ? fromWidth << 2 : 0;
    for (let y: u32 = 0; y < height; y++) {
      const upper = from + ((y * fromWidth) << 3);
      row(upper, upper + below, to + ((y * width) << 2), width, fromWidth > 1 ? 4 : 0);
    }
    from = to;
    fromWidth = width;
    fromHeight = height;
  }
}

export function halveUnorm8(): void {
  halve(unorm8Row);
}

export function halveSrgb8(): void {
  halve(srgb8Row);
}
