// A texel's packed words, into padded rows that are then copied to a texture.

@group(0) @binding(2) var<storage, read_write> copied_out: array<atomic<u32>>;

fn write_texel(level: u32, xy: vec2u, texel: vec4u) {
  let at = band.levels[level].offset + xy.y * band.levels[level].pitch + xy.x * TEXEL.bytes;
  if TEXEL.bytes < 4u {
    atomicAnd(&copied_out[at / 4u], insertBits(0xffffffffu, 0u, 8u * (at % 4u), min(8u * TEXEL.bytes, 16u)));
    atomicOr(&copied_out[at / 4u], texel.x << (8u * (at % 4u)));
  }
  for (var word = 0u; word < TEXEL.bytes / 4u; word++) {
    atomicStore(&copied_out[at / 4u + word], texel[word]);
  }
}
