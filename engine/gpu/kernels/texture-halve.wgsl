// Loads and stores of the halving kernels, for textures.

fn load(xy: vec2u) -> vec4u {
  return read_texel(xy + vec2(0u, place.first_row), place.layer);
}

fn load_block(xy: vec2u) -> Block {
  return load_texels(xy);
}

fn store(level: u32, xy: vec2u, texel: vec4u) {
  write_texel(level, xy, texel);
}

fn store_pair(xy: vec2u, left: vec4u, right: vec4u) {
  emit(0u, xy, left);
  emit(0u, xy + RIGHT, right);
}
