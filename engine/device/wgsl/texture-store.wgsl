// A texel's packed words, as the channels that a storage texture turns back into exactly those words.

fn channels_of(texel: vec4u) -> vec4<Channel> {
  if TEXEL.encoding >= FLOAT {
    return bitcast<vec4<Channel>>(unpack_floats(TEXEL, texel));
  }
  let codes = unpack_units(TEXEL, texel) - zero_units(TEXEL);
  if TEXEL.encoding >= UINT {
    return bitcast<vec4<Channel>>(codes);
  }
  return bitcast<vec4<Channel>>(vec4f(bitcast<vec4i>(codes)) * (1 / unit_codes()));
}

// `xy` is counted from the band's first row.
fn write_texel(level: u32, xy: vec2u, texel: vec4u) {
  store_channels(level, xy + vec2(0u, band.levels[level].first_row), band.layer, channels_of(texel));
}
