// Loads and stores of the halving kernels, for tightly packed buffers of texels that are whole words.

@group(0) @binding(1) var<storage> source: array<Words>;
@group(0) @binding(2) var<storage, read_write> dest: array<Words>;
@group(0) @binding(3) var<storage> table: array<u32>;

fn load(xy: vec2u) -> vec4u {
  return texel_of(source[xy.y * params.source_size.x + xy.x]);
}

fn store(level: u32, xy: vec2u, texel: vec4u) {
  dest[params.levels[level].offset / FORMAT.bytes + xy.y * level_size(level).x + xy.x] = words_of(texel);
}
