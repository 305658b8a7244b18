// Colour conversion between any normalized or float formats: a table, a float32 matrix, and a search of thresholds.

struct ColorParams {
  texels: u32,
  dest_offset: u32,
  source: Format,
  dest: Format,
  matrix: mat3x3f,
  background: vec4f,
  // Where each channel's tables start: see lightOfCodes and thresholds.
  light_tables: vec4u,
  threshold_tables: vec4u,
  // Light is clipped to these.
  least: f32,
  most: f32,
  // A larger input or result counts as clamped.
  largest_read: f32,
  largest_stored: f32,
  encoded_floats: u32,
  unpremultiply: u32,
  premultiply: u32,
  flatten: u32,
  make_finite: u32,
}

@group(0) @binding(0) var<storage> params: ColorParams;

// NaN, Inf and clamped counts over this invocation's texels.
var<private> counts: vec3u;

// One channel is grey. Otherwise missing colour is 0, and missing alpha is `one`.
fn as_rgba(fields: vec4u, one: u32) -> vec4u {
  let color = select(fields.rgb, fields.rrr, params.source.channels == 1u);
  return vec4(color, select(one, fields.a, params.source.channels == 4u));
}

fn light_of(codes: vec3u) -> vec3f {
  let at = params.light_tables.rgb + codes;
  return bitcast<vec3f>(vec3(table[at.r], table[at.g], table[at.b]));
}

fn codes_of(magnitude: vec3u) -> vec3u {
  var codes = vec3(0u);
  for (var bit = 1u << (params.dest.bits.x - 1u); bit > 0u; bit >>= 1u) {
    let at = params.threshold_tables.rgb + codes + bit;
    codes += bit * vec3u(magnitude > vec3(table[at.r], table[at.g], table[at.b]));
  }
  return codes;
}

fn light_of_floats(bits: vec4u) -> vec3f {
  let magnitude = select(vec4(0u), min(bits & MAGNITUDE, vec4(bitcast<u32>(params.largest_read))), is_finite(bits));
  if params.encoded_floats == 0u {
    return bitcast<vec4f>(magnitude | (bits & SIGN)).rgb;
  }
  let codes = normalized_codes(select(magnitude, vec4(0u), is_negative(bits)), vec4(0xffffu), vec4(TO_EVEN));
  return select(vec3(0f), light_of(codes.rgb), is_finite(bits).rgb);
}

fn store_light(bits: vec4u) -> vec4u {
  if is_float(params.dest) {
    return pack_floats(params.dest, bits, vec4(TO_EVEN));
  }
  let magnitude = select(bits, vec4(0u), bits > INFINITY);
  let alpha = normalized_codes(magnitude, scale_of(params.dest), vec4(TO_EVEN)).a;
  return pack_fields(params.dest, vec4(codes_of(magnitude.rgb), alpha));
}

fn convert_texel(texel: vec4u) -> vec4u {
  // The input's float32 bits. Of codes, only alpha is here.
  var given = vec4(0u);
  var bits: vec4u;
  var light: vec3f;
  if is_float(params.source) {
    const LARGEST_HALF = vec4(0x477fe000u);
    given = as_rgba(unpack_floats(params.source, texel), ONE_BITS.a);
    let finite = select((given & SIGN) | LARGEST_HALF, vec4(0u), is_nan(given));
    bits = select(finite, given, is_finite(given) | vec4(params.make_finite == 0u));
    light = light_of_floats(bits);
  } else {
    let opaque = scale_of(params.source).a;
    let codes = as_rgba(unpack_fields(params.source, texel), opaque);
    bits.a = select(bitcast<u32>(f32(codes.a) / f32(opaque)), ONE_BITS.a, codes.a == opaque);
    light = light_of(codes.rgb);
  }

  // The matrix's rows add up to 1, but its rounded ones would tint a grey.
  var straight = select(params.matrix * light, light, all(light == light.gbr));
  let coverage = coverage_of(bits.a);
  var factor = coverage;
  if params.unpremultiply != 0u {
    factor = select(1f, coverage, coverage > 0);
    straight = select(straight / factor, straight, factor == 1);
  }
  let clipped = clamp(straight, vec3(params.least), vec3(params.most));
  let result = clipped * select(1f, factor, params.premultiply != 0u) + params.background.rgb * (1 - coverage);

  if is_float(params.source) {
    let over = any((bits & MAGNITUDE).rgb > vec3(bitcast<u32>(params.largest_read)))
      || any(bitcast<vec3u>(abs(straight)) > vec3(bitcast<u32>(params.largest_stored)));
    counts += vec3u(vec3(any(is_nan(given)), any((given & MAGNITUDE) == INFINITY), over && all(is_finite(given))));
  }
  let color = select(bits.rgb, bitcast<vec3u>(result), is_finite(bits).rgb);
  return store_light(vec4(color, select(bits.a, ONE_BITS.a, params.flatten != 0u)));
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var index = id.x; index < params.texels; index += groups.x * WORKGROUP) {
    let texel = load_texel(params.source, index * params.source.bytes, false);
    store_texel(params.dest, params.dest_offset + index * params.dest.bytes, convert_texel(texel));
  }
  for (var counter = 0; counter < 3; counter++) {
    if counts[counter] > 0u {
      atomicAdd(&dest[counter], counts[counter]);
    }
  }
}
