// What the texels of any format mean, as float32 bits, and the correctly rounded way back.

// Where `table` holds float32 bits for sRGB: see srgbFloatTable.
const SRGB_THRESHOLDS: u32 = 0;
const SRGB8_VALUES: u32 = 256;
const SRGB_SOURCE_VALUES: u32 = 512;

struct Codes {
  magnitude: vec4u,
  negative: vec4<bool>,
}

fn is_float(format: Format) -> bool {
  return format.encoding >= FLOAT;
}

// The code that means 1.
fn scale_of(format: Format) -> vec4u {
  let normalized = max(field_mask(format) - zero_units(format), vec4(1u));
  return select(vec4(1u), normalized, format.encoding <= SNORM);
}

fn unpack_codes(format: Format, texel: vec4u) -> Codes {
  let units = unpack_units(format, texel);
  let zero = zero_units(format);
  return Codes(max(units, zero) - min(units, zero), units < zero);
}

fn largest_codes(format: Format, negative: vec4<bool>) -> vec4u {
  let zero = zero_units(format);
  return select(field_mask(format) - zero, zero - min(zero, lowest_units(format)), negative);
}

fn pack_codes(format: Format, codes: Codes) -> vec4u {
  let magnitude = min(codes.magnitude, largest_codes(format, codes.negative));
  return pack_fields(format, select(magnitude, 0u - magnitude, codes.negative));
}

// The magnitude n ÷ d × 2^power by long division, for d up to 2^24. It saturates, and flushes denormals.
fn divide(n: vec4u, d: vec4u, power: vec4i, mode: vec4u) -> vec4u {
  var whole = n / d;
  var rest = n % d;
  var exponent = power;
  loop {
    let more = (whole < vec4(1u << 25u)) & (n != vec4(0u));
    if !any(more) {
      break;
    }
    let shift = select(vec4(0u), vec4(6u), more);
    whole = (whole << shift) + (rest << shift) / d;
    rest = (rest << shift) % d;
    exponent -= vec4i(shift);
  }
  let top = firstLeadingBit(whole | vec4(1u << 25u));
  let significand = shift_round(whole | vec4u(rest != vec4(0u)), top - 23u, mode);
  let biased = exponent + vec4i(top) + 126;
  let bits = min((vec4u(min(biased, vec4(255))) << vec4(23u)) + significand, INFINITY - 1u);
  return select(bits, vec4(0u), (n == vec4(0u)) | (biased < vec4(0)));
}

fn code_values(format: Format, codes: Codes, mode: vec4u) -> vec4u {
  return divide(codes.magnitude, scale_of(format), vec4(0), mode) | select(vec4(0u), SIGN, codes.negative);
}

fn srgb_values(start: u32, codes: vec4u) -> vec3u {
  return vec3(table[start + codes.r], table[start + codes.g], table[start + codes.b]);
}

fn srgb_code(magnitude: u32) -> u32 {
  var code = 0u;
  for (var bit = 128u; bit > 0u; bit >>= 1u) {
    code += select(0u, bit, magnitude >= table[SRGB_THRESHOLDS + code + bit]);
  }
  return code;
}

// magnitude × scale has 40 bits. Its low 12 only say whether it is exact, so they are folded into one.
fn normalized_codes(magnitude: vec4u, scale: vec4u, mode: vec4u) -> vec4u {
  let bounded = min(magnitude, ONE_BITS);
  let significand = significand_of(bounded);
  let low = (significand & vec4(0xfffu)) * scale;
  let high = (significand >> vec4(12u)) * scale + (low >> vec4(12u));
  let product = 2u * high + vec4u((low & vec4(0xfffu)) != vec4(0u));
  return shift_round(product, 139u - exponent_of(bounded), mode);
}

fn integer_codes(magnitude: vec4u, mode: vec4u) -> vec4u {
  let exponent = exponent_of(magnitude);
  let whole = significand_of(magnitude) << (max(exponent, vec4(150u)) - 150u);
  let rounded = shift_round(whole, 150u - min(exponent, vec4(150u)), mode);
  return select(rounded, vec4(0xffffffffu), exponent > vec4(158u));
}

// NaN is stored as 0 where the format has none.
fn pack_values(format: Format, bits: vec4u, mode: vec4u) -> vec4u {
  if is_float(format) {
    return pack_floats(format, bits, mode);
  }
  let magnitude = select(bits & MAGNITUDE, vec4(0u), is_nan(bits));
  var codes = normalized_codes(magnitude, scale_of(format), mode);
  if format.encoding == SRGB {
    codes = vec4(srgb_code(magnitude.r), srgb_code(magnitude.g), srgb_code(magnitude.b), codes.a);
  } else if format.encoding >= UINT {
    codes = integer_codes(magnitude, mode);
  }
  return pack_codes(format, Codes(codes, is_negative(bits)));
}
