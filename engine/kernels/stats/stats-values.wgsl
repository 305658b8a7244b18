// A texel's channels as keys, which order them exactly, and as values. See stats-keys.ts.

const SHRINK = 0x1p-14f;

fn float_keys(bits: vec4u) -> vec4u {
  return select(SIGN + bits, 0u - bits, is_negative(bits));
}

fn keys_of(texel: vec4u) -> vec4u {
  if is_float(source_format()) {
    return float_keys(unpack_floats(source_format(), texel));
  }
  return unpack_units(source_format(), texel);
}

fn finite_keys(keys: vec4u) -> vec4<bool> {
  return vec4(!is_float(source_format())) | ((keys > SIGN - INFINITY) & (keys < SIGN + INFINITY));
}

// The float32 bits of what keys mean.
fn value_bits(keys: vec4u) -> vec4u {
  let format = source_format();
  if is_float(format) {
    return select(0u - keys, keys - SIGN, keys >= SIGN);
  }
  let zero = zero_units(format);
  let codes = select(vec4f(keys), vec4f(bitcast<vec4i>(keys - zero)), zero != vec4(0u));
  let bits = bitcast<vec4u>(codes / vec4f(scale_of(format)));
  if decodes_srgb() {
    return vec4(srgb_values(SRGB_SOURCE_VALUES, keys), bits.a);
  }
  return bits;
}

// A finite value times 2^power, where that is under 2^127. The device never sees a denormal operand.
fn scaled(bits: vec4u, power: vec4i) -> vec4f {
  let magnitude = bits & MAGNITUDE;
  let exponent = clamp(vec4i(exponent_of(magnitude)) + power - 23, vec4(0), vec4(230));
  let size = vec4f(significand_of(magnitude)) * bitcast<vec4f>(vec4u(exponent) << vec4(23u));
  return select(size, -size, is_negative(bits));
}

fn whole_bits(numbers: vec4i) -> vec4u {
  return bitcast<vec4u>(vec4f(numbers));
}
