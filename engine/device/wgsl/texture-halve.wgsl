// Loads and stores of the halving kernels, for textures.

fn load(xy: vec2u) -> vec4u {
  return read_texel(xy + vec2(0u, band.first_row), band.layer);
}

fn store(level: u32, xy: vec2u, texel: vec4u) {
  write_texel(level, xy, texel);
}
