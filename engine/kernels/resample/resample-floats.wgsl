// The weighted mean of float texels. NaN and Inf are tracked as flags, and never enter the arithmetic.

const LARGEST = 0x1.fffffep127f;
const PLUS_INFINITY = 1u;
const MINUS_INFINITY = 2u;

struct Sum {
  total: vec4f,
  low: vec4f,
  high: vec4f,
  // Both infinities together are NaN.
  flags: vec4u,
}

fn accumulate(sum: Sum, bits: vec4u, weight: f32) -> Sum {
  let finite = is_finite(bits);
  let value = bitcast<vec4f>(select(vec4(0u), bits, finite));
  let side = select(vec4(PLUS_INFINITY), vec4(MINUS_INFINITY), is_negative(bits) != vec4(weight < 0));
  let flags = select(select(side, vec4(PLUS_INFINITY | MINUS_INFINITY), is_nan(bits)), vec4(0u), finite);
  // An infinity bounds the range as the largest number does.
  let bound = select(select(vec4(LARGEST), vec4(-LARGEST), is_negative(bits)), value, finite);
  return Sum(add_product(sum.total, weight, value), min(sum.low, bound), max(sum.high, bound), sum.flags | flags);
}

fn reduce(level: u32, xy: vec2u) -> vec4u {
  // Where weights ring, partial sums can pass the result, so they are kept at a quarter of their size.
  let headroom = select(1f, 0.25, rule().rings);
  let scale = params.levels[level].inverse_total * headroom;
  var plain = Sum(vec4(0f), vec4(LARGEST), vec4(-LARGEST), vec4(0u));
  var weighted = plain;
  var alpha_sum = 0f;
  var alpha_range = vec2(1f, 0f);
  for (var number = 0u; number < MOST_TAPS; number++) {
    if number == tap_count(level) {
      break;
    }
    let tap = tap_at(level, xy, number);
    if tap.weight == 0 {
      continue;
    }
    let bits = unpack_floats(rule().format, tap.texel);
    let weight = as_rounded(vec4(f32(tap.weight) * scale)).x;
    plain = accumulate(plain, bits, weight);
    let alpha = select(0f, coverage_of(bits.a), rule().alpha_weighted);
    alpha_range = vec2(min(alpha_range.x, alpha), max(alpha_range.y, alpha));
    if alpha > 0 {
      let share = as_rounded(vec4(weight * alpha)).x;
      weighted = accumulate(weighted, bits, share);
      alpha_sum = as_rounded(vec4(alpha_sum + share)).x;
    }
  }

  var mean = clamp(plain.total, vec4(-LARGEST * headroom), vec4(LARGEST * headroom)) / headroom;
  var flags = plain.flags;
  // Holding the mean to its terms' range keeps a constant image constant.
  let held = vec4(!rule().rings) | (plain.low == plain.high);
  mean = select(mean, min(max(mean, plain.low), plain.high), held);
  if alpha_range.x < alpha_range.y {
    var color = mean;
    if alpha_sum > 0 {
      color = weighted.total / alpha_sum;
      flags = vec4(weighted.flags.rgb, flags.a);
    }
    mean = vec4(min(max(color, weighted.low), weighted.high).rgb, mean.a);
  }
  mean = select(mean, vec4(0f), (plain.low >= vec4(0f)) & (mean < vec4(0f)));

  var special = select(INFINITY, INFINITY | SIGN, flags == vec4(MINUS_INFINITY));
  special = select(special, QUIET_NAN, flags == vec4(PLUS_INFINITY | MINUS_INFINITY));
  return pack_floats(rule().format, select(special, bitcast<vec4u>(mean), flags == vec4(0u)), vec4(TO_EVEN));
}
