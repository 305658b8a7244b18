// Joins tiles.wgsl to a reduction whose first and last functions are renamed `entered` and `finished`.
// A WHOLE image takes several dispatches, between which totals are kept as they are.

// The value at which a level starts in the output buffer.
struct LevelStart {
  @size(16) index: u32,
}

struct ReductionParams {
  source_size: vec2u,
  // Of the whole image.
  texels: f32,
  // Level 1 is first.
  @align(16) starts: array<LevelStart, 6>,
}

@group(0) @binding(5) var<uniform> params: ReductionParams;

fn source_size() -> vec2u {
  return params.source_size;
}

fn index_of(xy: vec2u, layer: u32, size: vec2u) -> u32 {
  return (layer * size.y + xy.y) * size.x + xy.x;
}

fn accumulator_of(texel: Value) -> Accumulator {
  if FIRST {
    return entered(texel);
  }
  return texel;
}

fn normalized(total: Accumulator, count: f32) -> Value {
  if LAST {
    return finished(total, select(count, params.texels, WHOLE));
  }
  return total;
}
