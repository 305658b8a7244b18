// Loads and stores of tiles.wgsl, for one layer of CHANNELS float32 a texel in tightly packed buffers.

struct Level {
  size: vec2u,
  offset: u32,
  unused: u32,
}

struct Params {
  source_size: vec2u,
  // Level 1 is first.
  @align(16) levels: array<Level, 6>,
}

@group(0) @binding(5) var<uniform> params: Params;
@group(0) @binding(1) var<storage> source: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> dest: array<f32>;

fn source_size() -> vec2u {
  return params.source_size;
}

fn load(texel: vec2u, layer: u32) -> Value {
  let first = (texel.y * params.source_size.x + texel.x) * CHANNELS;
  let floats = source[first / 4u];
  if CHANNELS == 1u {
    return Value(vec4(floats[first % 4u]));
  }
  return Value(select(floats, floats.zwzw, CHANNELS == 2u && first % 4u == 2u));
}

fn store(level: u32, block: vec2u, layer: u32, value: Value) {
  let place = params.levels[level - 1u];
  // Under CLAMP, a short last band has no rows at its deeper levels.
  if block.y < place.size.y {
    let first = place.offset / 4u + (block.y * place.size.x + block.x) * CHANNELS;
    for (var channel = 0u; channel < CHANNELS; channel++) {
      dest[first + channel] = value[0][channel];
    }
  }
}
