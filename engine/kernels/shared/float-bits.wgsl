// Floats as their float32 bits. WGSL may flush denormals, assume that NaN and Inf never occur, and round
// a conversion either way, so nothing here is left to the device's floats unless it is exact.

const SIGN = vec4(0x80000000u);
const MAGNITUDE = vec4(0x7fffffffu);
const INFINITY = vec4(0x7f800000u);
const QUIET_NAN = vec4(0x7fc00000u);
const ONE_BITS = vec4(0x3f800000u);

// How a magnitude is rounded. TO_ODD keeps a result fit to be rounded again, to fewer bits.
const TO_EVEN = 0u;
const TO_ZERO = 1u;
const AWAY = 2u;
const TO_ODD = 3u;

fn is_nan(bits: vec4u) -> vec4<bool> {
  return (bits & MAGNITUDE) > INFINITY;
}

fn is_finite(bits: vec4u) -> vec4<bool> {
  return (bits & MAGNITUDE) < INFINITY;
}

fn is_negative(bits: vec4u) -> vec4<bool> {
  return bits >= SIGN;
}

// A magnitude is significand × 2^(exponent − 150).
fn exponent_of(magnitude: vec4u) -> vec4u {
  return max(magnitude >> vec4(23u), vec4(1u));
}

fn significand_of(magnitude: vec4u) -> vec4u {
  return magnitude - ((exponent_of(magnitude) - 1u) << vec4(23u));
}

// value ÷ 2^shift, rounded. A value that is shifted by more than 31 must be under 2^30.
fn shift_round(value: vec4u, shift: vec4u, mode: vec4u) -> vec4u {
  let bounded = min(shift, vec4(31u));
  let whole = value >> bounded;
  let rest = value - (whole << bounded);
  let odd = whole & vec4(1u);
  let inexact = rest != vec4(0u);
  let up = ((mode == vec4(TO_EVEN)) & (2u * rest + odd > (vec4(1u) << bounded)))
    | ((mode == vec4(AWAY)) & inexact)
    | ((mode == vec4(TO_ODD)) & inexact & (odd == vec4(0u)));
  return whole + vec4u(up);
}

// Half and the 11- and 10-bit floats share a 5-bit exponent with a bias of 15.
fn fraction_bits(format: Format) -> vec4u {
  return select(vec4(10u), vec4(6u, 6u, 5u, 5u), format.encoding == UFLOAT);
}

// The fields, moved to their places in a float32. An exponent of 0 then gives 2^-15 + v / 2, which the `min` mends,
// and Inf and NaN give 65536 or more.
fn unpack_finite_small_floats(fields: vec4u, fraction: vec4u) -> vec4u {
  let top = fields << (26u - fraction);
  let placed = bitcast<vec4f>(((top & MAGNITUDE) >> vec4(3u)) + (112u << 23u));
  return bitcast<vec4u>(min(placed, 2 * placed - 0x1p-14f)) | (top & SIGN);
}

// A finite value saturates, unless it is rounded away from zero.
fn pack_small_magnitudes(magnitude: vec4u, fraction: vec4u, mode: vec4u) -> vec4u {
  let infinity = vec4(31u) << fraction;
  let exponent = min(exponent_of(magnitude), vec4(113u));
  let rebiased = magnitude - ((exponent - 1u) << vec4(23u));
  let rounded = shift_round(rebiased, 136u - fraction - exponent, mode);
  let finite = min(rounded, infinity - vec4u(mode != vec4(AWAY)));
  let special = select(infinity, infinity | (infinity >> vec4(1u)), magnitude > INFINITY);
  return select(special, finite, magnitude < INFINITY);
}

// For a colour from 0 to 65408. Mantissas round half up, as Vulkan defines the format.
fn shared_exponent_fields(color: vec3f) -> vec4u {
  let largest = bitcast<u32>(max(color.r, max(color.g, color.b)));
  // Adding half a mantissa step first carries into the exponent just where the mantissa would reach 512.
  let exponent = max((largest + 0x4000u) >> 23u, 111u) - 111u;
  let halves = vec3u(color * bitcast<f32>((152u - exponent) << 23u));
  return vec4((halves + 1u) >> vec3(1u), exponent);
}

fn pack_shared_exponent(bits: vec4u) -> vec4u {
  const LARGEST = vec4(0x477f8000u); // 65408
  return shared_exponent_fields(bitcast<vec4f>(select(vec4(0u), min(bits, LARGEST), bits <= INFINITY)).rgb);
}

// The magnitude from which `unpack_finite` stands for Inf or NaN: 65536, unless the format is float32.
fn beyond_finite(format: Format) -> vec4u {
  return select(vec4(143u << 23u), INFINITY, format.bits.x == 32u);
}

fn unpack_finite(format: Format, texel: vec4u) -> vec4u {
  let fields = unpack_fields(format, texel);
  if format.bits.x == 32u {
    return fields;
  }
  if format.encoding == SHARED_EXPONENT {
    // Mantissas are left in place, and scaled down instead.
    let scales = bitcast<f32>((fields.a + 103u) << 23u) * vec3(1, 0x1p-9f, 0x1p-18f);
    return bitcast<vec4u>(vec4(vec3f(texel.xxx & vec3(0x1ffu, 0x3fe00u, 0x7fc0000u)) * scales, 0f));
  }
  return unpack_finite_small_floats(fields, fraction_bits(format));
}

fn unpack_floats(format: Format, texel: vec4u) -> vec4u {
  let bits = unpack_finite(format, texel);
  if format.bits.x == 32u || format.encoding == SHARED_EXPONENT {
    return bits;
  }
  return select(bits, bits | INFINITY, (bits & MAGNITUDE) >= beyond_finite(format));
}

fn pack_floats(format: Format, bits: vec4u, mode: vec4u) -> vec4u {
  let canonical = select(bits, QUIET_NAN, is_nan(bits));
  var fields = canonical;
  if format.encoding == SHARED_EXPONENT {
    fields = pack_shared_exponent(bits);
  } else if format.bits.x < 32u {
    let magnitude = pack_small_magnitudes(canonical & MAGNITUDE, fraction_bits(format), mode);
    let negated = select(magnitude | vec4(0x8000u), vec4(0u), format.encoding == UFLOAT);
    fields = select(magnitude, negated, is_negative(canonical));
  }
  return pack_fields(format, fields);
}

// Alpha as a weight: 0 to 1, where NaN and anything under 2^-32 are 0.
fn coverage_of(alpha: u32) -> f32 {
  return bitcast<f32>(select(0u, min(alpha, ONE_BITS.x), alpha >= (95u << 23u) && alpha <= INFINITY.x));
}

// An entry point sets this to its invocation's z, which is always 0. A compiler cannot know that.
var<private> opaque_zero: u32;

// The value as it was rounded. Drivers fuse and reorder float arithmetic differently in each kernel, and
// cannot do so across this, so all kernels on one device give the same bytes.
fn as_rounded(value: vec4f) -> vec4f {
  return bitcast<vec4f>(bitcast<vec4u>(value) ^ vec4(opaque_zero));
}

fn add_product(sum: vec4f, weight: f32, value: vec4f) -> vec4f {
  return as_rounded(sum + as_rounded(weight * value));
}
