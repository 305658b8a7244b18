// Minimum and maximum of any format, as the minimum of unsigned keys. A channel that keeps its maximum has
// its keys inverted. NaN has the least key, so it wins.

fn fold_inversion(max_channels: u32) -> vec4u {
  return 0u - ((vec4(max_channels) >> vec4(0u, 1u, 2u, 3u)) & vec4(1u));
}

fn fold_keys(format: Format, texel: vec4u, max_channels: u32) -> vec4u {
  if format.encoding < FLOAT {
    return unpack_units(format, texel) ^ fold_inversion(max_channels);
  }
  let bits = unpack_floats(format, texel);
  let ordered = select(bits | SIGN, ~bits, is_negative(bits));
  return select(ordered ^ fold_inversion(max_channels), vec4(0u), is_nan(bits));
}

fn folded_texel(format: Format, keys: vec4u, max_channels: u32) -> vec4u {
  let ordered = keys ^ fold_inversion(max_channels);
  if format.encoding < FLOAT {
    return pack_units(format, ordered);
  }
  return pack_floats(format, select(~ordered, ordered ^ SIGN, ordered >= SIGN), vec4(TO_EVEN));
}
