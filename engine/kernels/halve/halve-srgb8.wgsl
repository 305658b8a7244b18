// The mean of four sRGB texels in linear light. Red and blue are treated alike, so BGRA needs nothing more.

// The codes of sum ÷ weight. Scaling the threshold instead saves the division.
fn encoded(sum: vec3u, weight: u32) -> vec3u {
  let below = srgb_estimate(vec3f(sum) * (1 / f32(weight)));
  return below + vec3u(sum >= thresholds_after(below) * weight);
}

fn combine(a: vec4u, b: vec4u, c: vec4u, d: vec4u) -> vec4u {
  let alphas = vec4(a.x, b.x, c.x, d.x) >> vec4(24u);
  let alpha_sum = alphas.x + alphas.y + alphas.z + alphas.w;
  // Even alpha needs no case of its own, unless it is 0.
  let by_alpha = ALPHA_WEIGHTED && alpha_sum > 0u;
  let weights = select(vec4(1u), alphas, by_alpha);
  let sum = linear(a.x) * weights.x + linear(b.x) * weights.y + linear(c.x) * weights.z + linear(d.x) * weights.w;
  let codes = encoded(sum, select(4u, alpha_sum, by_alpha));
  let alpha = (alpha_sum + 1u + ((alpha_sum >> 2u) & 1u)) >> 2u;
  return vec4(codes.r | (codes.g << 8u) | (codes.b << 16u) | (alpha << 24u), 0u, 0u, 0u);
}
