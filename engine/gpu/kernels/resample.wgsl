// Any size to any other, by a table of taps for each axis. It is joined to a part that defines `reduce`.
//
// A SPECIALIZED shader has 3×3 taps, and FORMAT and ALPHA_WEIGHTED in place of those parameters, so that its
// loop unrolls and its loads overlap. Where it is NARROW, its plain sums fit in 32 bits. Unless it is
// CHAINED, it makes one level.

struct Level {
  size: vec2u,
  source_size: vec2u,
  tap_counts: vec2u,
  first_taps: vec2u,
  offset: u32,
  total_weight: u32,
  inverse_total: f32,
}

struct Params {
  format: Format,
  // The same, except for normals.
  dest: Format,
  level_count: u32,
  alpha_weighted: u32,
  // For folds, the channels that keep their maximum. For normals, their rule.
  flags: u32,
  // Some weights are negative.
  rings: u32,
  levels: array<Level, 16>,
}

@group(0) @binding(5) var<uniform> params: Params;
// Source index and weight. They follow the parameters, in the same buffer.
@group(0) @binding(0) var<storage> taps: array<vec2i>;

fn source_format() -> Format {
  if SPECIALIZED {
    return FORMAT;
  }
  return params.format;
}

fn dest_format() -> Format {
  if SPECIALIZED {
    return FORMAT;
  }
  return params.dest;
}

fn tap_counts(level: u32) -> vec2u {
  return select(params.levels[level].tap_counts, vec2(3u), SPECIALIZED);
}

struct Tap {
  texel: vec4u,
  weight: i32,
}

fn tap_count(level: u32) -> u32 {
  return tap_counts(level).x * tap_counts(level).y;
}

// The taps of an output texel, counted row by row.
fn tap_at(level: u32, xy: vec2u, number: u32) -> Tap {
  let counts = tap_counts(level);
  let at = params.levels[level].first_taps + xy * counts + vec2(number % counts.x, number / counts.x);
  let column = taps[at.x];
  let row = taps[at.y];
  let index = u32(row.x) * params.levels[level].source_size.x + u32(column.x);
  let start = select(0u, params.levels[max(level, 1u) - 1u].offset, level > 0u);
  return Tap(load_texel(source_format(), start + index * source_format().bytes, CHAINED && level > 0u), column.y * row.y);
}

// Several levels are only ever given to a single workgroup, for which the barrier is a full hand-off.
@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  opaque_zero = id.z;
  for (var level = 0u; level < select(1u, params.level_count, CHAINED); level++) {
    let size = params.levels[level].size;
    for (var index = id.x; index < size.x * size.y; index += groups.x * WORKGROUP) {
      let texel = reduce(level, vec2(index % size.x, index / size.x));
      store_texel(dest_format(), params.levels[level].offset + index * dest_format().bytes, texel);
    }
    if CHAINED {
      storageBarrier();
    }
  }
}
