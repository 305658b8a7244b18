// ASTC. Each family's most promising layouts have their block modes ranked, and the first of those are fitted.

const ASTC_FAMILIES: u32 = 5;

struct AstcParams {
  block: BlockParams,
  tables: AstcTables,
  // In the order in which they are tried.
  families: array<AstcFamily, 5>,
  // What is added to 64 times a channel before it is cut to a code: 32 for sRGB colour. Others lose a tie.
  rounding: vec4i,
  // One for each start, as `start_weights` takes them: for a grid that has every texel, and for a smaller one.
  insets: array<vec4i, 2>,
  // How many of a layout's modes are fitted.
  modes: u32,
  starts: u32,
  // Of fitting the endpoints to the weights, and the weights to the endpoints.
  rounds: u32,
}

@group(0) @binding(5) var<uniform> params: AstcParams;

fn refine() {
  var before = i32(NO_KEY);
  for (var round = 0u; round < params.rounds; round++) {
    for (var subset = 0u; subset < candidate.parts.subsets; subset++) {
      aim_endpoints(subset);
      quantize_endpoints(subset);
    }
    candidate.error = block_error();
    if round == 0u && own_error(candidate.error) > near_best(5) {
      return;
    }
    let gained = improve_weights();
    candidate.error -= gained;
    if candidate.error < best.error {
      best = candidate;
    }
    if gained == 0 || candidate.error >= before || own_error(candidate.error) > near_best(1) {
      return;
    }
    before = candidate.error;
  }
}

fn try_mode(number: u32) {
  candidate.mode = table[first_mode() + number / 4u];
  candidate.endpoint_mode = number % 4u;
  candidate.endpoint_range = u32(budget_of(candidate.mode)[number % 4u] & 31);
  for (var start = 0u; start < params.starts && (start == 0u || candidate.error <= near_best(2)); start++) {
    start_weights(params.insets[u32(point_count() < TEXEL_COUNT)][start]);
    refine();
  }
}

fn try_layout(parts: Layout, keep_sides: bool) {
  set_layout(parts);
  take_moments(parts);
  project(keep_sides);
  let modes = rank_modes();
  for (var turn = 0u; turn < params.modes; turn++) {
    let key = key_at(modes, turn);
    if key == i32(NO_KEY) || (key >> NUMBER_BITS) << key_shift >= 16 * near_best(4) {
      return;
    }
    try_mode(number_of(key));
  }
}

fn start_with_one_color() {
  let whole = moments_in(0u);
  subset_moments[WHOLE] = whole;
  set_layout(Layout(0u, 0u, ONE_PLANE));
  candidate.ends[0] = vec2(pack4xU8(vec4u((whole.sums + whole.count / 2) / whole.count)));
  candidate.error = block_error();
  best = candidate;
  // So that twice this error fits a key.
  key_shift = max(bit_length(own_error(best.error)), 15u) - 15u;
}

fn encode_block() -> vec4u {
  read_block();
  start_with_one_color();
  // Alphas of 0 and 255 need the ends of their line in every layout.
  let binary = has_sides && high_least - low_most > 1;
  for (var place = 0u; place < ASTC_FAMILIES; place++) {
    let family = params.families[place];
    if family.fitted == 0u || best.error <= family.least_error || (family.by_sides == 1u && (binary || !has_sides)) {
      continue;
    }
    let layouts = rank_layouts(family);
    for (var turn = 0u; turn < family.fitted && best.error > family.least_error; turn++) {
      try_layout(layout_of(family, number_of(key_at(layouts, turn))), binary || family.by_sides == 1u);
    }
  }
  candidate = best;
  set_layout(best.parts);
  return pack_astc();
}
