// The mean of four finite float texels, summed in the order of the general kernel.

fn prepare(index: u32) {}

fn combine(a: vec4u, b: vec4u, c: vec4u, d: vec4u) -> vec4u {
  let bits = array(unpack_floats(FORMAT, a), unpack_floats(FORMAT, b), unpack_floats(FORMAT, c), unpack_floats(FORMAT, d));
  let v = array(bitcast<vec4f>(bits[0]), bitcast<vec4f>(bits[1]), bitcast<vec4f>(bits[2]), bitcast<vec4f>(bits[3]));
  var mean = 0.25 * v[0] + 0.25 * v[1] + 0.25 * v[2] + 0.25 * v[3];

  let alphas = vec4(coverage_of(bits[0].a), coverage_of(bits[1].a), coverage_of(bits[2].a), coverage_of(bits[3].a));
  if ALPHA_WEIGHTED && any(alphas.yzw != alphas.xxx) {
    var total = vec3(0f);
    var weight = 0f;
    var low = vec3(0x1.fffffep127f);
    var high = -low;
    for (var i = 0; i < 4; i++) {
      total += 0.25 * alphas[i] * v[i].rgb;
      weight += 0.25 * alphas[i];
      low = select(low, min(low, v[i].rgb), alphas[i] > 0);
      high = select(high, max(high, v[i].rgb), alphas[i] > 0);
    }
    mean = vec4(min(max(total / weight, low), high), mean.a);
  }
  return pack_floats(FORMAT, bitcast<vec4u>(mean), vec4(TO_EVEN));
}
