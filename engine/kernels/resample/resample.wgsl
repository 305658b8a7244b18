// Any size to any other, by a table of taps for each axis. It is joined to a part that defines `reduce`.

struct ResampleLevel {
  size: vec2u,
  source_size: vec2u,
  tap_counts: vec2u,
  first_taps: vec2u,
  offset: u32,
  total_weight: u32,
  inverse_total: f32,
}

struct NormalRule {
  signed_input: u32,
  signed_output: u32,
  flip_y: u32,
  rebuild_z: u32,
  renormalize: u32,
}

struct ResampleParams {
  format: Format,
  // The same, except for normals.
  dest: Format,
  level_count: u32,
  alpha_weighted: u32,
  max_channels: u32,
  rings: u32,
  levels: array<ResampleLevel, 16>,
  normals: NormalRule,
}

struct ResampleWithTaps {
  params: ResampleParams,
  // Source index and weight.
  taps: array<vec2i>,
}

@group(0) @binding(5) var<uniform> params: ResampleParams;
@group(0) @binding(0) var<storage> with_taps: ResampleWithTaps;

const MOST_TAPS = 0x7fffffffu;

fn rule() -> Rule {
  return Rule(params.format, params.alpha_weighted != 0u, params.max_channels, params.rings != 0u);
}

fn total_weight(level: u32) -> u32 {
  return params.levels[level].total_weight;
}

fn tap_count(level: u32) -> u32 {
  return params.levels[level].tap_counts.x * params.levels[level].tap_counts.y;
}

// The taps of an output texel, counted row by row.
fn tap_at(level: u32, xy: vec2u, number: u32) -> Tap {
  let counts = params.levels[level].tap_counts;
  let at = params.levels[level].first_taps + xy * counts + vec2(number % counts.x, number / counts.x);
  let column = with_taps.taps[at.x];
  let row = with_taps.taps[at.y];
  let index = u32(row.x) * params.levels[level].source_size.x + u32(column.x);
  let start = select(0u, params.levels[max(level, 1u) - 1u].offset, level > 0u);
  return Tap(load_texel(params.format, start + index * params.format.bytes, level > 0u), column.y * row.y);
}

// Several levels are only ever given to a single workgroup, for which the barrier is a full hand-off.
@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  opaque_zero = id.z;
  for (var level = 0u; level < params.level_count; level++) {
    let size = params.levels[level].size;
    for (var index = id.x; index < size.x * size.y; index += groups.x * WORKGROUP) {
      let texel = reduce(level, vec2(index % size.x, index / size.x));
      store_texel(params.dest, params.levels[level].offset + index * params.dest.bytes, texel);
    }
    storageBarrier();
  }
}
