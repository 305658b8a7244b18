// Up to four steps of 3×3 taps in one dispatch, which halve any size. An odd step reads one texel past its 2×2
// block, so a workgroup also computes a margin that its neighbours store: 15², 7², 3² and 1 to store 8², 4², 2² and 1.
//
// It stands in for resample.wgsl, with the format and the rule as constants, and weights that need no loads.

const MOST_TAPS = 9u;

// Each level is written to one half while the level before it is read from the other.
var<workgroup> tiles: array<array<Words, 2>, SIDE * SIDE>;
// Of this workgroup's texels in the level that is read.
var<private> read_origin: vec2u;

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
  if level == 0u {
    return Tap(load(min(2u * xy + tap, params.source_size - 1u)), weights.x * weights.y);
  }
  let at = min(2u * xy + tap, level_size(level - 1u) - 1u) - read_origin;
  return Tap(texel_of(tiles[at.y * SIDE + at.x][(level - 1u) % 2u]), weights.x * weights.y);
}

fn make_level(level: u32, group: vec2u, place: vec2u) {
  let scale = 1u << (params.level_count - 1u - level);
  let own = params.span * scale;
  let xy = group * own + place;
  if all(place < vec2(own + scale - 1u)) && all(xy < level_size(level)) {
    let texel = reduce(level, xy);
    tiles[place.y * SIDE + place.x][level % 2u] = words_of(texel);
    if all(place < vec2(own)) {
      store(level, xy, texel);
    }
  }
  read_origin = group * own;
}

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) place: vec3u) {
  opaque_zero = group.z;
  if MEANS_SRGB {
    share_srgb_tables(place.y * SIDE + place.x);
  }
  make_level(0u, group.xy, place.xy);
  for (var level = 1u; level < params.level_count; level++) {
    workgroupBarrier();
    make_level(level, group.xy, place.xy);
  }
}
