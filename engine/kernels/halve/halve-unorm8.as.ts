// 2×2 means of bytes, with ties to even.

/** Adding 1, and 1 more when the quotient is odd, sends ties to even. */
export function quarter(sum: u32): u32 {
  return (sum + 1 + ((sum >> 2) & 1)) >> 2;
}

/**
 * `quarter(a + b + c + d)` in each byte. The three averages round up: four times the last is over the sum by 1 for each odd
 * pair and by 2 if `odd`. It is one too many where that excess is over 2, or is 2 and it is not even.
 */
export function byteMeans(a: v128, b: v128, c: v128, d: v128): v128 {
  const above = i8x16.avgr_u(a, b);
  const below = i8x16.avgr_u(c, d);
  const mean = i8x16.avgr_u(above, below);
  const oddAbove = v128.xor(a, b);
  const oddBelow = v128.xor(c, d);
  const odd = v128.xor(above, below);
  const over = v128.or(
    v128.and(odd, v128.or(v128.or(oddAbove, oddBelow), mean)),
    v128.and(v128.and(oddAbove, oddBelow), mean),
  );
  return i8x16.sub(mean, v128.and(over, i8x16.splat(1)));
}

function meansOfFour(upper: usize, lower: usize): v128 {
  const first = v128.load(upper);
  const second = v128.load(upper, 16);
  const third = v128.load(lower);
  const fourth = v128.load(lower, 16);
  return inline.always(
    byteMeans(
      i32x4.shuffle(first, second, 0, 2, 4, 6),
      i32x4.shuffle(first, second, 1, 3, 5, 7),
      i32x4.shuffle(third, fourth, 0, 2, 4, 6),
      i32x4.shuffle(third, fourth, 1, 3, 5, 7),
    ),
  );
}

export function unorm8Row(upper: usize, lower: usize, out: usize, width: u32, next: usize): void {
  const end = out + (width << 2);
  if (ASC_FEATURE_SIMD) {
    for (; out + 16 <= end; out += 16, upper += 32, lower += 32)
      v128.store(out, inline.always(meansOfFour(upper, lower)));
  }
  for (; out < end; out += 4, upper += 8, lower += 8) {
    for (let c: usize = 0; c < 4; c++) {
      const left = <u32>load<u8>(upper + c) + load<u8>(lower + c);
      store<u8>(out + c, quarter(left + load<u8>(upper + next + c) + load<u8>(lower + next + c)));
    }
  }
}
