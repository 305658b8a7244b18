// A texel's packed words, from padded rows that were copied out of a texture.

@group(0) @binding(1) var<storage> copied_in: array<u32>;

fn read_texel(xy: vec2u, layer: u32) -> vec4u {
  let at = (xy.y - band.first_row) * band.pitch + xy.x * TEXEL.bytes;
  var texel = vec4(0u);
  for (var word = 0u; 4u * word < TEXEL.bytes; word++) {
    texel[word] = copied_in[at / 4u + word];
  }
  if TEXEL.bytes < 4u {
    texel.x = extractBits(texel.x, 8u * (at % 4u), min(8u * TEXEL.bytes, 16u));
  }
  if TEXEL.encoding >= FLOAT {
    return float_texel(unpack_floats(TEXEL, texel));
  }
  return texel;
}
