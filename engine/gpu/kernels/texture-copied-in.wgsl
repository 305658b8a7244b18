// A texel's packed words, from padded rows that were copied out of a texture.

@group(0) @binding(1) var<storage> copied_in: array<u32>;

fn read_texel(xy: vec2u, layer: u32) -> vec4u {
  let at = (xy.y - place.first_row) * place.pitch + xy.x * TEXEL.bytes;
  var texel = vec4(copied_in[at / 4u] >> (8u * (at % 4u)), 0u, 0u, 0u);
  for (var word = 1u; word < TEXEL.bytes / 4u; word++) {
    texel[word] = copied_in[at / 4u + word];
  }
  if TEXEL.encoding >= FLOAT {
    return float_texel(unpack_floats(TEXEL, texel));
  }
  return texel;
}
