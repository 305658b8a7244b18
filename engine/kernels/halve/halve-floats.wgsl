// The mean of four finite float texels, summed in the order of the general kernel.

const LARGEST = vec3(0x1.fffffep127f);

// The colour where it shows, and otherwise `hidden`.
fn shown(texel: vec4f, coverage: f32, hidden: vec3f) -> vec3f {
  return select(hidden, texel.rgb, coverage > 0);
}

fn weighted_color(a: vec4f, b: vec4f, c: vec4f, d: vec4f, coverage: vec4f) -> vec3f {
  let w = as_rounded(0.25 * coverage);
  let upper = add_product(as_rounded(w.x * vec4(a.rgb, 1f)), w.y, vec4(b.rgb, 1f));
  let sum = add_product(add_product(upper, w.z, vec4(c.rgb, 1f)), w.w, vec4(d.rgb, 1f));
  let mean = sum.rgb / sum.a;
  let low = min(min(shown(a, w.x, LARGEST), shown(b, w.y, LARGEST)), min(shown(c, w.z, LARGEST), shown(d, w.w, LARGEST)));
  let high = max(max(shown(a, w.x, -LARGEST), shown(b, w.y, -LARGEST)), max(shown(c, w.z, -LARGEST), shown(d, w.w, -LARGEST)));
  return min(max(mean, low), high);
}

fn mean_of(a: vec4f, b: vec4f, c: vec4f, d: vec4f) -> vec4f {
  // Quarters are exact, so only the order of the sums needs fixing. But a driver may add a and b before it
  // quarters them, which in float32 can overflow.
  let first = select(0.25 * a, as_rounded(0.25 * a), FORMAT.bits.x == 32u);
  let mean = as_rounded(as_rounded(first + 0.25 * b) + 0.25 * c) + 0.25 * d;
  let alphas = bitcast<vec4u>(vec4(a.a, b.a, c.a, d.a));
  if ALPHA_WEIGHTED && any(alphas.yzw != alphas.xxx) {
    let coverage = vec4(coverage_of(alphas.x), coverage_of(alphas.y), coverage_of(alphas.z), coverage_of(alphas.w));
    if any(coverage.yzw != coverage.xxx) {
      return vec4(weighted_color(a, b, c, d, coverage), mean.a);
    }
  }
  return mean;
}

// Rounds to even. A mean of finite halves cannot overflow, and scaling a denormal one by 2^24 is exact.
fn half_fields(values: vec4f) -> vec4u {
  let bits = bitcast<vec4u>(values);
  let magnitude = bits & MAGNITUDE;
  let normal = (magnitude - (112u << 23u) + 0xfffu + ((magnitude >> vec4(13u)) & vec4(1u))) >> vec4(13u);
  let denormal = vec4u(round(abs(values) * 0x1p24f));
  return select(normal, denormal, magnitude < vec4(113u << 23u)) | ((bits & SIGN) >> vec4(16u));
}

fn values_of(texel: vec4u) -> vec4f {
  return bitcast<vec4f>(unpack_finite(FORMAT, texel));
}

fn combine(a: vec4u, b: vec4u, c: vec4u, d: vec4u) -> vec4u {
  let mean = mean_of(values_of(a), values_of(b), values_of(c), values_of(d));
  if FORMAT.encoding == FLOAT && FORMAT.bits.x == 16u {
    return pack_fields(FORMAT, half_fields(mean));
  }
  if FORMAT.encoding == SHARED_EXPONENT {
    return pack_fields(FORMAT, shared_exponent_fields(mean.rgb));
  }
  return pack_floats(FORMAT, bitcast<vec4u>(mean), vec4(TO_EVEN));
}
