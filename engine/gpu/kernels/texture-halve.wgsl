// Loads and stores of the halving kernel, for textures. Its parameters are those of halve-buffers.wgsl.

@group(0) @binding(5) var<uniform> params: array<vec4u, 7>;

fn level_size(level: u32) -> vec2u {
  return params[level + 1u].xy;
}

fn load(xy: vec2u) -> vec4u {
  return read_texel(xy + vec2(0u, place.first_row), place.layer);
}

fn load_row(xy: vec2u) -> array<vec4u, 4> {
  return array(load(xy), load(xy + vec2(1u, 0u)), load(xy + vec2(2u, 0u)), load(xy + vec2(3u, 0u)));
}

fn store(level: u32, xy: vec2u, texel: vec4u) {
  write_texel(level, xy, texel);
}

fn store_pair(xy: vec2u, left: vec4u, right: vec4u) {
  emit(0u, xy, left);
  emit(0u, xy + vec2(1u, 0u), right);
}
