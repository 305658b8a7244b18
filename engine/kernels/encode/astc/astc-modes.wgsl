// Ranks a layout's block modes without fitting them. A mode's error is taken as the sum of four: what the lines leave
// over, what its grid loses, and the rounding of its weights and of its endpoints.

// Up to here, a range's error is measured for a grid that has every texel. Weights often lie near a few levels.
const MEASURED_LEVELS: u32 = 10;

fn own_error(error: i32) -> i32 {
  return error & (i32(ASTC_PENALTY) - 1);
}

// A little above the best error so far.
fn near_best(sixteenths: i32) -> i32 {
  let error = min(best.error, i32(ASTC_PENALTY));
  return error + error * sixteenths / 16;
}

// For each endpoint mode: 16 times the error with ideal weights and the finest endpoints.
fn line_errors() -> vec4i {
  infill_ideal();
  for (var subset = 0u; subset < candidate.parts.subsets; subset++) {
    aim_endpoints(subset);
  }
  var errors = vec4(0);
  candidate.endpoint_range = FINEST_RANGE;
  for (var endpoint_mode = GREY_ENDS; endpoint_mode <= OFFSET_ENDS; endpoint_mode++) {
    candidate.endpoint_mode = endpoint_mode;
    for (var subset = 0u; subset < candidate.parts.subsets; subset++) {
      quantize_endpoints(subset);
    }
    errors = vec4(errors.yzw, 16 * own_error(block_error()));
  }
  return errors;
}

fn squared_lengths() -> i32 {
  var sum = 0;
  for (var line = 0u; line < plane_count() * candidate.parts.subsets; line++) {
    let subset = line / plane_count();
    let size = line_lengths[line % plane_count()][subset];
    sum += subset_moments[subset].count * size * size;
  }
  return sum;
}

fn first_mode() -> u32 {
  return params.tables.modes[plane_count() - 1u];
}

// A key's number is a mode's place after `first_mode`, above its endpoint mode in 2 bits.
fn rank_modes() -> Ranking {
  let of_lines = line_errors();
  let lengths = squared_lengths();
  let bound = 16 * near_best(4);
  var ranking = empty_ranking();
  var last_grid = ~0u;
  var of_grid = 0;
  for (var at = first_mode(); at < params.tables.modes[plane_count()] && least_of(of_lines) < bound; at++) {
    let mode = table[at];
    let grid = grid_of(mode);
    let full = all(grid.size == BLOCK_SIZE);
    // Only a weight of its own is sure to put an alpha on its side.
    if by_sides && !full {
      break;
    }
    if !full && mode >> 22u != last_grid {
      last_grid = mode >> 22u;
      of_grid = grid_error(grid);
    }
    let levels = params.tables.ranges[weight_range_of(mode)].levels;
    var of_weights = lengths / (256 * levels * levels) * grid.noise;
    if full && levels <= i32(MEASURED_LEVELS) {
      of_weights = min(of_weights, rounding_error(levels));
    }
    let budget = budget_of(mode);
    let errors = of_lines + of_grid + of_weights + (budget >> vec4(5u)) * subset_moments[WHOLE].count / 16;
    let usable = (errors < vec4(bound)) & (budget != vec4(0)) & vec4(true, true, true, !by_sides);
    let keys = keys_of(errors, 4u * (at - first_mode()) + vec4(0u, 1u, 2u, 3u));
    ranking = ranked(ranking, least_of(select(vec4(i32(NO_KEY)), keys, usable)));
  }
  return ranking;
}
