// The levels that one dispatch of halve.wgsl or halve-odd.wgsl makes. The prelude defines `Words`, a texel as it is
// stored, with `words_of` and `texel_of`. SIDE is 16, or 8 on a device that allows under 256 invocations a workgroup.

struct HalveLevel {
  size: vec2u,
  offset: u32,
  inverse_total: f32,
}

// Along each axis, texel x has the weights `first − slope·x`, what is left of `total`, and `last + slope·x`.
struct Ramps {
  first: vec2i,
  last: vec2i,
  slope: vec2i,
  total: vec2i,
}

struct HalveParams {
  source_size: vec2u,
  level_count: u32,
  // For the WASM kernel. A shader has it as a constant.
  alpha_weighted: u32,
  @align(16) levels: array<HalveLevel, 6>,
  // These two are for odd steps. `span` is a workgroup's side in the last level.
  span: u32,
  @align(16) ramps: array<Ramps, 4>,
}

@group(0) @binding(5) var<uniform> params: HalveParams;

const RIGHT = vec2(1u, 0u);
const DOWN = vec2(0u, 1u);

// A level past the last one has no texels.
fn level_size(level: u32) -> vec2u {
  return params.levels[level].size;
}

fn emit(level: u32, xy: vec2u, texel: vec4u) {
  if all(xy < level_size(level)) {
    store(level, xy, texel);
  }
}
