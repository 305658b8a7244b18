// A texel's packed words, from what the device makes of them. Every conversion that it does can be undone.

fn srgb_encoded(linear: vec3f) -> vec3f {
  return select(1.055 * pow(max(linear, vec3(0.003)), vec3(1 / 2.4)) - 0.055, 12.92 * linear, linear <= vec3(0.0031308));
}

fn read_texel(xy: vec2u, layer: u32) -> vec4u {
  let loaded = load_channels(xy, layer);
  if TEXEL.encoding >= FLOAT {
    return float_texel(bitcast<vec4u>(loaded));
  }
  if TEXEL.encoding >= UINT {
    return pack_fields(TEXEL, bitcast<vec4u>(loaded));
  }
  var value = vec4f(loaded);
  if TEXEL.encoding == SRGB {
    value = vec4(srgb_encoded(value.rgb), value.a);
  }
  // The sum's last bit is worth 1/16, so its higher bits are the nearest code, with no slow conversion.
  return pack_fields(TEXEL, bitcast<vec4u>(value * unit_codes() + (0x1.8p19f + 0.5)) >> vec4(4u));
}
