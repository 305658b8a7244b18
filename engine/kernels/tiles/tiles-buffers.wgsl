// Loads and stores of tiles.wgsl, for one layer of CHANNELS float32 a texel in tightly packed buffers.

struct TileLevel {
  size: vec2u,
  @size(8) offset: u32,
}

struct TilesParams {
  source_size: vec2u,
  // Level 1 is first.
  @align(16) levels: array<TileLevel, 6>,
  // For the twin. The shader has the rest in its prelude.
  reductions: vec4u,
  channels: u32,
  deepest: u32,
  clamp: u32,
}

@group(0) @binding(5) var<uniform> params: TilesParams;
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
  let stored = params.levels[level - 1u];
  // Under CLAMP, a short last band has no rows at its deeper levels.
  if block.y < stored.size.y {
    let first = stored.offset / 4u + (block.y * stored.size.x + block.x) * CHANNELS;
    for (var channel = 0u; channel < CHANNELS; channel++) {
      dest[first + channel] = value[0][channel];
    }
  }
}
