// The search of BC7 and UASTC. Each mode's most promising variants are fitted roughly, and the best of those thoroughly.
// The encoder's `params` has a field `search`.

struct ModeSearch {
  // In the order in which they are tried.
  modes: array<LineMode, 18>,
  rough: LineSearch,
  thorough: LineSearch,
  mode_count: u32,
  finalists: u32,
}

// The largest error that a candidate's key holds.
const MOST_RANKED_ERROR: u32 = 0xffffe;

struct BlockAlpha {
  sides: AlphaSides,
  least: i32,
  most: i32,
  // In a mode that has no alpha.
  error: i32,
  // 1 where alpha must keep its own line to stay on its side. So a mode with a lone channel always has a fit.
  rotations: u32,
}

// A candidate is a mode's place in 5 bits, above a variant in 6.
var<private> best_candidate: i32;
var<private> best_codes: ModeCodes;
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

fn is_grey() -> bool {
  return all((planes[0] == planes[1]) & (planes[0] == planes[2]));
}

fn rank_rotations(mode: LineMode, alpha: BlockAlpha) -> Ranking {
  let end = min(mode.first_variant + mode.ranked, select(4u, alpha.rotations, mode.alpha_bits > 0u));
  let moments = moments_of(inside);
  var ranking = empty_ranking();
  for (var rotation = mode.first_variant; rotation < end; rotation++) {
    let lone = lanes_of(1u << lone_channel(rotation));
    let error = estimated_error(of_channels(covariance(moments), !lone), moments.count, mode.index_bits)
      + estimated_error(of_channels(covariance(moments), lone), moments.count, mode.lone_index_bits);
    ranking = ranked(ranking, (error << 6u) | i32(rotation));
  }
  return ranking;
}

// Keeps the fit if it is the best so far, and returns its error. It stops once that reaches `bound`.
fn try_candidate(candidate: i32, alpha: BlockAlpha, search: LineSearch, bound: i32) -> i32 {
  let mode = params.search.modes[candidate >> 6u];
  var codes = ModeCodes();
  var error = select(alpha.error, 0, mode.alpha_bits > 0u);
  for (var which = 0u; which < line_count(mode) && error < bound; which++) {
    let line = mode_line(mode, u32(candidate & 63), which, alpha.sides);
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
    error += fit.error + ((fit.error * mode.handicap) >> 4u);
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
  var ranked_for = vec3(0u);
  for (var place = 0u; place < params.search.mode_count; place++) {
    let mode = params.search.modes[place];
    let floor = mode.least_error + select(alpha.error, 0, mode.alpha_bits > 0u);
    if floor >= best_error || (mode.translucent != 0u && alpha.error == 0) || (mode.grey != 0u && !is_grey()) {
      continue;
    }
    let wanted = vec3(mode.subsets, mode.first_variant, mode.ranked);
    if mode.lone_index_bits > 0u {
      variants = rank_rotations(mode, alpha);
    } else if mode.subsets == 1u {
      variants = Ranking();
    } else if any(ranked_for != wanted) {
      variants = rank_partitions(mode.subsets, mode.first_variant, mode.ranked);
    }
    ranked_for = wanted;
    for (var turn = 0u; turn < mode.fitted; turn++) {
      let key = key_at(variants, turn);
      // The estimate is far too high for a block of two colours, so only half of it counts, and not against the first.
      if key == i32(NO_KEY) || (turn > 0u && floor + (key >> 11u) >= best_error) {
        break;
      }
      let candidate = i32(place << 6u) | (key & 63);
      let bound = min(best_error + best_error / 4, i32(PENALTY) / 2);
      let error = try_candidate(candidate, alpha, params.search.rough, bound);
      if error < bound {
        candidates = ranked(candidates, (min(error, i32(MOST_RANKED_ERROR)) << 11u) | candidate);
      }
    }
  }
  return candidates;
}

// Sets `best_candidate` and `best_codes`.
fn search_modes(alpha: BlockAlpha) {
  let candidates = rank_candidates(alpha);
  for (var turn = 0u; turn < params.search.finalists && best_error > 0; turn++) {
    let key = key_at(candidates, turn);
    if key == i32(NO_KEY) || (key >> 11u) > best_error + best_error / 4 {
      break;
    }
    try_candidate(key & 2047, alpha, params.search.thorough, best_error);
  }
}
