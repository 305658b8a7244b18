// The exact weighted mean of 8-bit RGBA, without the 64-bit sums of resample-units.wgsl. A rough sum in floats comes
// near the answer, and 32 bits of the exact sum tell which side of a rounding boundary it lies on.
// splitBitsOf in halve-odd.ts gives the weights for which that holds, and SPLIT_BITS.

const IS_SRGB = FORMAT.encoding == SRGB;

const SPLIT = 1u << SPLIT_BITS;

// The exact sum is SPLIT × `main` + `rest`, but `main` keeps only its low 32 bits. Only sRGB is ever split.
struct Sum {
  main: vec3u,
  rest: vec3u,
  rough: vec3f,
}

// Ties go to even.
fn unorm_mean(low_bits: vec3u, rough: vec3f, weight: u32) -> vec3u {
  let near = vec3u(rough * (1 / f32(weight)));
  let twice_rest = bitcast<vec3i>(2u * (low_bits - near * weight) + near % 2u);
  return near + vec3u(twice_rest > vec3(i32(weight)));
}

// A sum is under 2^49 × SPLIT, and twelve roundings leave `gap` off by less than 2^30 × SPLIT. So a larger gap has
// the right sign, and a smaller one fits `exact`.
fn srgb_mean(sum: Sum, weight: u32) -> vec3u {
  let below = srgb_estimate(sum.rough * (1 / f32(weight)));
  let threshold = thresholds_after(below);
  let gap = sum.rough - vec3f(threshold) * f32(weight);
  let carry = bitcast<vec3i>(sum.rest - threshold * (weight % SPLIT)) >> vec3(SPLIT_BITS);
  let exact = bitcast<vec3i>(sum.main - threshold * (weight / SPLIT)) + carry;
  return below + vec3u(select(gap > vec3(0f), exact >= vec3(0), abs(gap) < vec3(0x1p30f * f32(SPLIT))));
}

fn reduce(level: u32, xy: vec2u) -> vec4u {
  var taps: array<Tap, MOST_TAPS>;
  var alpha_sum = 0u;
  for (var number = 0u; number < MOST_TAPS; number++) {
    taps[number] = tap_at(level, xy, number);
    alpha_sum += u32(taps[number].weight) * (taps[number].texel.x >> 24u);
  }

  let by_alpha = ALPHA_WEIGHTED && alpha_sum > 0u;
  var sum = Sum();
  for (var number = 0u; number < MOST_TAPS; number++) {
    let word = taps[number].texel.x;
    let share = u32(taps[number].weight) * select(1u, word >> 24u, by_alpha);
    var units = (vec3(word) >> vec3(0u, 8u, 16u)) & vec3(0xffu);
    if IS_SRGB {
      units = linear(word);
    }
    sum.main += share / SPLIT * units;
    sum.rest += share % SPLIT * units;
    sum.rough += f32(share) * vec3f(units);
  }
  if !IS_SRGB && !ALPHA_WEIGHTED {
    sum.rough = vec3f(sum.main);
  }

  let weight = select(total_weight(level), alpha_sum, by_alpha);
  var codes = unorm_mean(sum.main, sum.rough, weight);
  if IS_SRGB {
    codes = srgb_mean(sum, weight);
  }
  let alpha = unorm_mean(vec3(alpha_sum), vec3f(f32(alpha_sum)), total_weight(level)).x;
  return vec4(codes.r | (codes.g << 8u) | (codes.b << 16u) | (alpha << 24u), 0u, 0u, 0u);
}
