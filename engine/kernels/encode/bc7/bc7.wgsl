// BC7. Each mode's most promising variants are fitted roughly, and the best of those thoroughly.

const BC7_MODES: u32 = 9;

struct Bc7Params {
  block: BlockParams,
  // In the order in which they are tried. Mode 4 is there twice, once for each choice of index sizes.
  modes: array<Bc7Mode, 9>,
  rough: LineSearch,
  thorough: LineSearch,
  finalists: u32,
}

@group(0) @binding(5) var<uniform> params: Bc7Params;

struct BlockAlpha {
  sides: AlphaSides,
  least: i32,
  most: i32,
  // In a mode that has no alpha.
  error: i32,
  // 1 where alpha must keep its own line to stay on its side. So mode 5, which every effort tries, always has a fit.
  rotations: u32,
}

// A candidate is a mode's place in 4 bits, above a variant in 6.
var<private> best_candidate: i32;
var<private> best_codes: Bc7Codes;
// It starts below the error of any fit that puts an alpha on the wrong side.
var<private> best_error = i32(PENALTY) / 2;

fn load_block() -> BlockAlpha {
  let threshold = params.block.alpha_threshold;
  var alpha = BlockAlpha(AlphaSides(0u, 0, 255), 255, 0, 0, 4u);
  var between = false;
  for (var texel = 0u; texel < 16u; texel++) {
    let codes = source_texel(texel);
    push_texel(codes);
    between |= codes.a > 0 && codes.a < 255;
    alpha.sides.high |= u32(codes.a >= max(threshold, 1)) << texel;
    alpha.least = min(alpha.least, codes.a);
    alpha.most = max(alpha.most, codes.a);
    alpha.error += select(0, (255 - codes.a) * (255 - codes.a), has_texel(inside, texel));
  }
  if between && threshold == 0 {
    alpha.sides = ANY_ALPHA;
    return alpha;
  }
  if between {
    alpha.sides = AlphaSides(alpha.sides.high, threshold - 1, threshold);
  }
  if between || alpha.least < alpha.most {
    alpha.rotations = 1u;
  }
  alpha.error = select(i32(PENALTY), alpha.error, alpha.sides.high == 0xffffu);
  return alpha;
}

fn rank_rotations(mode: Bc7Mode, count: u32) -> Ranking {
  let moments = moments_of(inside);
  var ranking = empty_ranking();
  for (var rotation = 0u; rotation < count; rotation++) {
    let lone = lanes_of(1u << lone_channel(rotation));
    let error = estimated_error(of_channels(covariance(moments), !lone), moments.count, mode.index_bits)
      + estimated_error(of_channels(covariance(moments), lone), moments.count, mode.lone_index_bits);
    ranking = ranked(ranking, (error << 6u) | i32(rotation));
  }
  return ranking;
}

// Keeps the fit if it is the best so far, and returns its error. It stops once that reaches `bound`.
fn try_candidate(candidate: i32, alpha: BlockAlpha, search: LineSearch, bound: i32) -> i32 {
  let mode = params.modes[candidate >> 6u];
  var codes = Bc7Codes();
  var error = select(alpha.error, 0, mode.alpha_bits > 0u);
  for (var which = 0u; which < line_count(mode) && error < bound; which++) {
    let line = bc7_line(mode, u32(candidate & 63), which, alpha.sides);
    if line.texels == 0u {
      continue;
    }
    let moments = moments_of(line.texels);
    var fit = fit_line(line, moments, search, NO_FIT);
    // Least squares may put an end of alpha's own line on the wrong side, which the ends of its range are not.
    if fit.error > 0 && alpha.rotations == 1u && all(line.bits.rgb == vec3(0u)) {
      let above = largest_codes(line) - codes_below(line, vec4(0, 0, 0, 255 - alpha.most));
      fit = try_codes(line, moments, fit, Endpoints(codes_below(line, vec4(0, 0, 0, alpha.least)), above));
    }
    let own = vec3(0u, 1u, 2u) == vec3(which);
    codes.first = select(codes.first, vec3(pack4xU8(vec4u(fit.codes.first))), own);
    codes.second = select(codes.second, vec3(pack4xU8(vec4u(fit.codes.second))), own);
    error += fit.error;
  }
  if error < best_error {
    best_candidate = candidate;
    best_codes = codes;
    best_error = error;
  }
  return error;
}

// By their errors after a rough fit.
fn rank_candidates(alpha: BlockAlpha) -> Ranking {
  var candidates = empty_ranking();
  var variants = Ranking();
  var ranked_for = vec2(0u);
  for (var place = 0u; place < BC7_MODES; place++) {
    let mode = params.modes[place];
    let floor = mode.least_error + select(alpha.error, 0, mode.alpha_bits > 0u);
    // For opaque texels, mode 7 is mode 3 with fewer bits.
    if mode.fitted == 0u || floor >= best_error || (mode.number == 7u && alpha.error == 0) {
      continue;
    }
    if mode.lone_index_bits > 0u {
      variants = rank_rotations(mode, alpha.rotations);
    } else if mode.subsets > 1u && any(ranked_for != vec2(mode.subsets, mode.ranked)) {
      variants = rank_partitions(mode.subsets, mode.ranked);
    }
    ranked_for = vec2(mode.subsets, mode.ranked);
    for (var turn = 0u; turn < mode.fitted; turn++) {
      let key = key_at(variants, turn);
      // The estimate is far too high for a block of two colours, so only half of it counts, and not against the first.
      if key == i32(NO_KEY) || (turn > 0u && floor + (key >> 11u) >= best_error) {
        break;
      }
      let candidate = i32(place << 6u) | (key & 63);
      let bound = min(best_error + best_error / 4, i32(PENALTY) / 2);
      let error = try_candidate(candidate, alpha, params.rough, bound);
      if error < bound {
        candidates = ranked(candidates, (error << 10u) | candidate);
      }
    }
  }
  return candidates;
}

fn encode_block() -> vec4u {
  let alpha = load_block();
  let candidates = rank_candidates(alpha);
  for (var turn = 0u; turn < params.finalists && best_error > 0; turn++) {
    let key = key_at(candidates, turn);
    if key == i32(NO_KEY) || (key >> 10u) > best_error + best_error / 4 {
      break;
    }
    try_candidate(key & 1023, alpha, params.thorough, best_error);
  }
  return pack_bc7(params.modes[best_candidate >> 6u], u32(best_candidate & 63), best_codes, alpha.sides);
}
