// Up to four steps of 3×3 taps in one dispatch, which halve any size. An odd step reads one texel past its 2×2
// block, so a workgroup also computes a margin that its neighbours store: 15², 7², 3² and 1 to store 8², 4², 2² and 1.
//
// It stands in for resample.wgsl, with the format and the rule as constants, and weights that need no loads.

const MOST_TAPS = 9u;

// The workgroup's texels of the even levels and of the odd ones. A level reads one tile and writes the other.
var<workgroup> tiles: array<array<Words, SIDE * SIDE>, 2>;

// Of the first texel in the tile that taps read.
var<private> origin: vec2u;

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
  let at = min(2u * xy + tap, level_size(level - 1u) - 1u) - origin;
  return Tap(texel_of(tiles[(level - 1u) % 2u][at.y * SIDE + at.x]), weights.x * weights.y);
}

// It is called with constants, so that the parameters of every level are loaded at once.
fn make_level(level: u32, group: vec2u, local: vec2u) {
  if level >= params.level_count {
    return;
  }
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
    tiles[level % 2u][local.y * SIDE + local.x] = words_of(texel);
    workgroupBarrier();
  }
  origin = group * own;
}

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
  opaque_zero = group.z;
  share_srgb_tables(local.y * SIDE + local.x);
  make_level(0u, group.xy, local.xy);
  make_level(1u, group.xy, local.xy);
  make_level(2u, group.xy, local.xy);
  make_level(3u, group.xy, local.xy);
}
