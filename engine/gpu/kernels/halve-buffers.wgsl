// Loads and stores of the halving kernel, for tightly packed buffers of texels that are whole words.

struct Level {
  size: vec2u,
  offset: u32,
  unused: u32,
}

struct Params {
  source_size: vec2u,
  level_count: u32,
  @align(16) levels: array<Level, 6>,
}

@group(0) @binding(5) var<uniform> params: Params;
@group(0) @binding(1) var<storage> source: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> dest: array<u32>;
@group(0) @binding(3) var<storage> table: array<u32>;

// A level past the last one has no texels.
fn level_size(level: u32) -> vec2u {
  return params.levels[level].size;
}

fn load_one(index: u32) -> vec4u {
  let words = source[index * WORDS / 4u];
  if WORDS == 1u {
    return vec4(words[index % 4u], 0u, 0u, 0u);
  }
  if WORDS == 2u {
    return vec4(select(words.xy, words.zw, index % 2u == 1u), 0u, 0u);
  }
  return words;
}

// Four texels side by side, in as few 16-byte loads as the width allows.
fn load_row(xy: vec2u) -> array<vec4u, 4> {
  let index = xy.y * params.source_size.x + xy.x;
  if WORDS == 4u || params.source_size.x % 4u != 0u {
    return array(load_one(index), load_one(index + 1u), load_one(index + 2u), load_one(index + 3u));
  }
  let first = source[index * WORDS / 4u];
  if WORDS == 1u {
    return array(first.xxxx, first.yyyy, first.zzzz, first.wwww);
  }
  let second = source[index * WORDS / 4u + 1u];
  return array(first.xyxy, first.zwzw, second.xyxy, second.zwzw);
}

fn store(level: u32, xy: vec2u, texel: vec4u) {
  let at = WORDS * (params.levels[level].offset / FORMAT.bytes + xy.y * level_size(level).x + xy.x);
  for (var word = 0u; word < WORDS; word++) {
    dest[at + word] = texel[word];
  }
}

// Two texels side by side, the left one at an even x. Where they are provably aligned, drivers store them as one.
fn store_pair(xy: vec2u, left: vec4u, right: vec4u) {
  let size = level_size(0u);
  if size.x % 2u == 0u {
    if all(xy < size) {
      let at = 2u * WORDS * (params.levels[0].offset / (2u * FORMAT.bytes) + (xy.y * size.x + xy.x) / 2u);
      for (var word = 0u; word < WORDS; word++) {
        dest[at + word] = left[word];
        dest[at + WORDS + word] = right[word];
      }
    }
    return;
  }
  emit(0u, xy, left);
  emit(0u, xy + vec2(1u, 0u), right);
}
