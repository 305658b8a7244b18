// The load of tiles.wgsl, for a texture. Values are made from the codes as the service makes them, because
// devices differ in the last bits of a normalized value, and by far more for sRGB.

fn load(xy: vec2u, layer: u32) -> Value {
  let texel = read_texel(xy, layer);
  var bits = texel;
  if !is_float(TEXEL) {
    let codes = unpack_codes(TEXEL, texel);
    bits = code_values(TEXEL, codes, vec4(TO_EVEN));
    if TEXEL.encoding == SRGB {
      bits = vec4(srgb_values(SRGB8_VALUES, codes.magnitude), bits.a);
    }
    bits = select(bits, vec4(0u, 0u, 0u, ONE_BITS.a), TEXEL.bits == vec4(0u));
  }
  return Value(bitcast<vec4f>(select(bits, bits.rrrr, TEXEL.channels == 1u)));
}
