// Each texel into another format, in integer arithmetic, so that every device gives the same bytes.

alias Route = u32;
const KEEP_CODES: Route = 0;
const RESCALE_CODES: Route = 1;
const THROUGH_FLOATS: Route = 2;

alias AlphaOperation = u32;
const KEEP: AlphaOperation = 0;
const PREMULTIPLY: AlphaOperation = 1;
const UNPREMULTIPLY: AlphaOperation = 2;

alias Rounding = u32;
const NEAREST: Rounding = 0;
const DOWN: Rounding = 1;
const UP: Rounding = 2;

// The twin's tuned paths, in convert-floats.as.ts.
alias Shortcut = u32;
const NO_SHORTCUT: Shortcut = 0;
const BYTES_TO_FLOATS: Shortcut = 1;
const FLOATS_TO_FLOATS: Shortcut = 2;
const FLOATS_TO_BYTES: Shortcut = 3;

const PICK_ZERO: u32 = 4;
const PICK_ONE: u32 = 5;

struct ConvertParams {
  source: Format,
  dest: Format,
  // For each channel: a source channel from 0 to 3, PICK_ZERO or PICK_ONE.
  picks: vec4u,
  directions: vec4<Rounding>,
  // The largest magnitudes that the destination holds, above and below zero, as float32 bits.
  highest: vec4u,
  lowest: vec4u,
  texels: u32,
  dest_offset: u32,
  route: Route,
  decode_srgb: u32,
  alpha: AlphaOperation,
  make_finite: u32,
  measure: u32,
  shortcut: Shortcut,
}

@group(0) @binding(0) var<storage> params: ConvertParams;

// NaN, Inf and clamped counts, and the largest relative error, over this invocation's texels.
var<private> counts: vec4u;

fn pick(values: vec4u, zero: vec4u, one: vec4u) -> vec4u {
  let index = min(params.picks, vec4(3u));
  let picked = vec4(values[index.x], values[index.y], values[index.z], values[index.w]);
  return select(picked, select(zero, one, params.picks == vec4(PICK_ONE)), params.picks >= vec4(PICK_ZERO));
}

fn in_any_channel(flags: vec4<bool>) -> bool {
  return any(flags & (vec4(0u, 1u, 2u, 3u) < vec4(params.dest.channels)));
}

fn rounding_mode(negative: vec4<bool>) -> vec4u {
  let away = (params.directions == vec4(UP)) != negative;
  return select(select(vec4(TO_ZERO), vec4(AWAY), away), vec4(TO_EVEN), params.directions == vec4(NEAREST));
}

fn record_error(exact: vec4f, stored: vec4f) {
  let color = vec3(0u, 1u, 2u) < vec3(params.dest.channels);
  let sizes = select(vec3(0f), abs(exact.rgb), color);
  let changes = select(vec3(0f), abs(stored.rgb - exact.rgb), color);
  let largest = max(sizes.r, max(sizes.g, sizes.b));
  if largest >= 0x1p-100f {
    // Division is only accurate for divisors up to 2^126.
    let error = max(changes.r, max(changes.g, changes.b)) * 0.25 / (largest * 0.25);
    counts.w = max(counts.w, bitcast<u32>(error));
  }
}

fn convert_codes(texel: vec4u) -> vec4u {
  let given = unpack_codes(params.source, texel);
  let negative = pick(vec4u(given.negative), vec4(0u), vec4(0u)) != vec4(0u);
  var magnitude = pick(given.magnitude, vec4(0u), scale_of(params.dest));
  var exact = vec4f(magnitude);
  if params.route == RESCALE_CODES {
    let divisor = pick(scale_of(params.source), vec4(1u), scale_of(params.dest));
    let product = magnitude * scale_of(params.dest);
    let rest = product % divisor;
    // Two more bits stand for the rest. The divisor is odd, so there are no ties.
    let quarters = vec4u(rest != vec4(0u)) + 2u * vec4u(2u * rest > divisor);
    magnitude = shift_round(4u * (product / divisor) + quarters, vec4(2u), rounding_mode(negative));
    exact = vec4f(product) / vec4f(divisor);
  }
  let largest = largest_codes(params.dest, negative);
  if in_any_channel((magnitude > largest) | ((largest == vec4(0u)) & negative)) {
    counts.z++;
  } else if params.measure != 0u {
    record_error(exact, vec4f(magnitude));
  }
  return pack_codes(params.dest, Codes(magnitude, negative));
}

fn load_values(texel: vec4u) -> vec4u {
  if is_float(params.source) {
    return pick(unpack_floats(params.source, texel), vec4(0u), ONE_BITS);
  }
  let given = unpack_codes(params.source, texel);
  let negative = pick(vec4u(given.negative), vec4(0u), vec4(0u)) != vec4(0u);
  var mode = vec4(TO_EVEN);
  if is_float(params.dest) && params.alpha == KEEP {
    mode = select(vec4(TO_ODD), rounding_mode(negative), params.dest.bits.x == 32u);
  }
  let magnitude = pick(given.magnitude, vec4(0u), vec4(1u));
  let values = divide(magnitude, pick(scale_of(params.source), vec4(1u), vec4(1u)), vec4(0), mode);
  if params.decode_srgb != 0u {
    let linear = vec4(srgb_values(SRGB_SOURCE_VALUES, given.magnitude), 0u);
    return select(values, pick(linear, vec4(0u), vec4(0u)), params.picks < vec4(3u));
  }
  return values | select(vec4(0u), SIGN, negative);
}

fn replace_non_finite(bits: vec4u) -> vec4u {
  if params.make_finite != 0u {
    const LARGEST_HALF = vec4(0x477fe000u);
    return select(select((bits & SIGN) | LARGEST_HALF, vec4(0u), is_nan(bits)), bits, is_finite(bits));
  }
  let outward = select(INFINITY, INFINITY | SIGN, params.directions == vec4(DOWN));
  return select(bits, outward, is_nan(bits) & (params.directions != vec4(NEAREST)));
}

fn apply_alpha(bits: vec4u) -> vec4u {
  let magnitude = select(vec4(0u), bits & MAGNITUDE, is_finite(bits));
  var result = magnitude;
  if params.alpha == PREMULTIPLY {
    result = bitcast<vec4u>(bitcast<vec4f>(magnitude) * coverage_of(bits.a));
  } else if coverage_of(bits.a) > 0 {
    let alpha = vec4(bitcast<u32>(coverage_of(bits.a)));
    let power = vec4i(exponent_of(magnitude)) - vec4i(exponent_of(alpha));
    result = divide(significand_of(magnitude), significand_of(alpha), power, vec4(TO_EVEN));
  }
  return select(bits, result | (bits & SIGN), IS_COLOR & is_finite(bits));
}

fn stored_values(texel: vec4u) -> vec4u {
  if is_float(params.dest) {
    return unpack_floats(params.dest, texel);
  }
  let codes = unpack_codes(params.dest, texel);
  if params.dest.encoding == SRGB {
    return vec4(srgb_values(SRGB8_VALUES, codes.magnitude), 0u);
  }
  return code_values(params.dest, codes, vec4(TO_EVEN));
}

fn convert_values(texel: vec4u) -> vec4u {
  let given = load_values(texel);
  var bits = replace_non_finite(given);
  if params.alpha != KEEP {
    bits = apply_alpha(bits);
  }
  let stored = pack_values(params.dest, bits, rounding_mode(is_negative(bits)));

  let outside = (bits & MAGNITUDE) > select(params.highest, params.lowest, is_negative(bits));
  let found = vec3(
    in_any_channel(is_nan(given)),
    in_any_channel((given & MAGNITUDE) == INFINITY),
    in_any_channel(outside & is_finite(given)),
  );
  counts += vec4(vec3u(found), 0u);
  if params.measure != 0u && !any(found) {
    record_error(bitcast<vec4f>(bits), bitcast<vec4f>(stored_values(stored)));
  }
  return stored;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var index = id.x; index < params.texels; index += groups.x * WORKGROUP) {
    var texel = load_texel(params.source, index * params.source.bytes, false);
    if params.route == THROUGH_FLOATS {
      texel = convert_values(texel);
    } else {
      texel = convert_codes(texel);
    }
    store_texel(params.dest, params.dest_offset + index * params.dest.bytes, texel);
  }
  for (var counter = 0; counter < 3; counter++) {
    if counts[counter] > 0u {
      atomicAdd(&dest[counter], counts[counter]);
    }
  }
  if counts.w > 0u && counts.w > atomicLoad(&dest[3]) {
    atomicMax(&dest[3], counts.w);
  }
}
