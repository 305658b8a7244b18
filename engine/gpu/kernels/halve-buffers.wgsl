// Loads and stores of the halving kernels, for tightly packed buffers of texels that are whole words.

const WORDS = FORMAT.bytes / 4u;

@group(0) @binding(1) var<storage> source: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> dest: array<Words>;
@group(0) @binding(3) var<storage> table: array<u32>;
// The source again, a texel at a time.
@group(0) @binding(4) var<storage> source_texels: array<Words>;

fn load(xy: vec2u) -> vec4u {
  return texel_of(source_texels[xy.y * params.source_size.x + xy.x]);
}

// Four texels side by side, by 16-byte loads.
fn load_aligned(xy: vec2u) -> Row {
  let at = (xy.y * (params.source_size.x / 4u) + xy.x / 4u) * WORDS;
  let first = source[at];
  if WORDS == 1u {
    return Row(first.xxxx, first.yyyy, first.zzzz, first.wwww);
  }
  let second = source[at + 1u];
  return Row(first.xyxy, first.zwzw, second.xyxy, second.zwzw);
}

fn load_block(xy: vec2u) -> Block {
  if WORDS == 4u || params.source_size.x % 4u != 0u {
    return load_texels(xy);
  }
  return Block(load_aligned(xy), load_aligned(xy + DOWN), load_aligned(xy + 2u * DOWN), load_aligned(xy + 3u * DOWN));
}

fn store(level: u32, xy: vec2u, texel: vec4u) {
  dest[params.levels[level].offset / FORMAT.bytes + xy.y * level_size(level).x + xy.x] = words_of(texel);
}

// Two texels side by side, the left one at an even x. Where they are provably aligned, drivers store them as one.
fn store_pair(xy: vec2u, left: vec4u, right: vec4u) {
  let size = level_size(0u);
  if size.x % 2u == 0u {
    if all(xy < size) {
      let at = 2u * (params.levels[0].offset / (2u * FORMAT.bytes) + (xy.y * size.x + xy.x) / 2u);
      dest[at] = words_of(left);
      dest[at + 1u] = words_of(right);
    }
    return;
  }
  emit(0u, xy, left);
  emit(0u, xy + RIGHT, right);
}
