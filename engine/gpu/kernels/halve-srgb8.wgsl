// The mean of four sRGB texels in linear light. Red and blue are treated alike, so BGRA needs nothing more.

var<workgroup> linear_units: array<u32, 256>;

fn prepare(index: u32) {
  for (var code = index; code < 256u; code += SIDE * SIDE) {
    linear_units[code] = table[code];
  }
  workgroupBarrier();
}

fn linear(word: u32) -> vec3u {
  let codes = (vec3(word) >> vec3(0u, 8u, 16u)) & vec3(0xffu);
  if TILED {
    return vec3(linear_units[codes.r], linear_units[codes.g], linear_units[codes.b]);
  }
  return srgb_to_units(codes);
}

fn combine(a: vec4u, b: vec4u, c: vec4u, d: vec4u) -> vec4u {
  let alphas = vec4(a.x, b.x, c.x, d.x) >> vec4(24u);
  let alpha_sum = alphas.x + alphas.y + alphas.z + alphas.w;
  var mean: vec3u;
  if ALPHA_WEIGHTED && any(alphas.yzw != alphas.xxx) {
    mean = (linear(a.x) * alphas.x + linear(b.x) * alphas.y + linear(c.x) * alphas.z + linear(d.x) * alphas.w) / alpha_sum;
  } else {
    mean = (linear(a.x) + linear(b.x) + linear(c.x) + linear(d.x)) >> vec3(2u);
  }
  let codes = units_to_srgb(mean);
  let alpha = (alpha_sum + 1u + ((alpha_sum >> 2u) & 1u)) >> 2u;
  return vec4(codes.r | (codes.g << 8u) | (codes.b << 16u) | (alpha << 24u), 0u, 0u, 0u);
}
