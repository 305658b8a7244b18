// Up to four steps of 3×3 taps in one dispatch, which halve any size. An odd step reads one texel past its 2×2
// block, so a workgroup also computes a margin that its neighbours store: 15², 7², 3² and 1 to store 8², 4², 2² and 1.
//
// It stands in for resample.wgsl, with the format and the rule as constants, and weights that need no loads.

const MOST_TAPS = 9u;

// The workgroup's texels of the level that it made last.
var<workgroup> tile: array<Words, SIDE * SIDE>;

// The level that taps read.
struct Reading {
  in_tile: bool,
  size: vec2u,
  // Of the tile's first texel.
  origin: vec2u,
}

var<private> reading: Reading;

fn rule() -> Rule {
  return Rule(FORMAT, ALPHA_WEIGHTED, MAX_CHANNELS, false);
}

fn total_weight(level: u32) -> u32 {
  return u32(params.ramps[level].total.x * params.ramps[level].total.y);
}

fn tap_count(level: u32) -> u32 {
  return MOST_TAPS;
}

fn tap_at(level: u32, xy: vec2u, number: u32) -> Tap {
  let ramps = params.ramps[level];
  let first = max(vec2(0), ramps.first - ramps.slope * vec2i(xy));
  let last = max(vec2(0), ramps.last + ramps.slope * vec2i(xy));
  let tap = vec2(number % 3u, number / 3u);
  let weights = select(select(ramps.total - first - last, first, tap == vec2(0u)), last, tap == vec2(2u));
  let at = min(2u * xy + tap, reading.size - 1u) - reading.origin;
  if reading.in_tile {
    return Tap(texel_of(tile[at.y * SIDE + at.x]), weights.x * weights.y);
  }
  return Tap(load(at), weights.x * weights.y);
}

fn make_level(level: u32, group: vec2u, local: vec2u) {
  let scale = 1u << (params.level_count - 1u - level);
  let own = params.span * scale;
  let xy = group * own + local;
  var texel: vec4u;
  if all(local < vec2(own + scale - 1u)) && all(xy < level_size(level)) {
    texel = reduce(level, xy);
    if all(local < vec2(own)) {
      store(level, xy, texel);
    }
  }
  if level + 1u < params.level_count {
    workgroupBarrier();
    tile[local.y * SIDE + local.x] = words_of(texel);
    workgroupBarrier();
  }
  reading = Reading(true, level_size(level), group * own);
}

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
  opaque_zero = group.z;
  share_srgb_tables(local.y * SIDE + local.x);
  // The first level is made apart from the loop, so that neither has to ask where it reads.
  reading = Reading(false, params.source_size, vec2(0u));
  make_level(0u, group.xy, local.xy);
  for (var level = 1u; level < params.level_count; level++) {
    make_level(level, group.xy, local.xy);
  }
}
