// BC6H. One subset and the most promising partitions are fitted roughly, and the best of those thoroughly.

struct Bc6hParams {
  block: BlockParams,
  modes: array<vec4i, 14>,
  rough: LineSearch,
  thorough: LineSearch,
  // How many partitions are fitted.
  partitions: u32,
  // How many modes are tried for each set of endpoints.
  tried_modes: u32,
  finalists: u32,
}

@group(0) @binding(5) var<uniform> params: Bc6hParams;

// A candidate is a partition's number, or this for one subset.
const ONE_SUBSET: u32 = 32;

struct Bc6hFit {
  // Of the mode.
  place: u32,
  codes: Subsets,
  choice: Choice,
}

const NO_BC6H_FIT = Bc6hFit(0u, Subsets(), Choice(vec4(0u), i32(NO_KEY)));

fn subset_count(candidate: u32) -> u32 {
  return select(2u, 1u, candidate == ONE_SUBSET);
}

fn last_index_of(candidate: u32) -> i32 {
  return select(7, 15, candidate == ONE_SUBSET);
}

// Empty where there is no such subset.
fn subset_of(candidate: u32, which: u32) -> u32 {
  return select(0u, subset_word(subset_count(candidate), candidate, which), which < subset_count(candidate));
}

fn subset_endpoints(subsets: Subsets, which: u32) -> Endpoints {
  if which == 0u {
    return subsets.first;
  }
  return subsets.second;
}

fn try_mode(candidate: u32, place: u32, codes: Subsets, fit: Bc6hFit) -> Bc6hFit {
  var choice = Choice();
  for (var which = 0u; which < subset_count(candidate); which++) {
    let ends = subset_endpoints(codes, which);
    let own = choose_half_indices(params.modes[place], ends, subset_of(candidate, which), last_index_of(candidate));
    choice = Choice(choice.indices | own.indices, choice.error + own.error);
  }
  if choice.error < fit.choice.error {
    return Bc6hFit(place, codes, choice);
  }
  return fit;
}

fn misses(mode: vec4i, codes: Endpoints, halves: Endpoints) -> i32 {
  let first = min(abs(half_of(unquantized(mode, codes.first)) - halves.first) >> vec4(unit_bits), vec4(2047));
  let second = min(abs(half_of(unquantized(mode, codes.second)) - halves.second) >> vec4(unit_bits), vec4(2047));
  return dot(first, first) + dot(second, second);
}

// Fits endpoints to the indices, and tries the modes that come nearest to those.
fn refit(candidate: u32, indices: vec4u) -> Bc6hFit {
  var halves = Subsets(fit_halves(subset_of(candidate, 0u), last_index_of(candidate), indices), Endpoints());
  halves.second = halves.first;
  if (subset_of(candidate, 1u) & inside) != 0u {
    halves.second = fit_halves(subset_of(candidate, 1u), last_index_of(candidate), indices);
  }
  let one = candidate == ONE_SUBSET;
  let places = select(vec2(FIRST_PARTITIONED_MODE, BC6H_MODES), vec2(0u, FIRST_PARTITIONED_MODE), one);
  var modes = empty_ranking();
  for (var place = places.x; place < places.y; place++) {
    let mode = params.modes[place];
    let codes = nearest_codes(mode, halves);
    let missed = misses(mode, codes.first, halves.first) + misses(mode, codes.second, halves.second);
    modes = ranked(modes, 16 * missed + i32(place));
  }
  var fit = NO_BC6H_FIT;
  for (var turn = 0u; turn < params.tried_modes; turn++) {
    let place = u32(key_at(modes, turn) & 15);
    fit = try_mode(candidate, place, nearest_codes(params.modes[place], halves), fit);
  }
  return fit;
}

// Moves each code down and up.
fn nudge_codes(candidate: u32, given: Bc6hFit) -> Bc6hFit {
  var fit = given;
  for (var turn = 0u; turn < 12u * subset_count(candidate); turn++) {
    let step = vec4i(lanes_of(1u << (turn / 2u % 3u))) * select(1, -1, turn % 2u == 0u);
    let moved = vec4i(lanes_of(1u << (turn / 6u)));
    let codes = Subsets(
      Endpoints(fit.codes.first.first + moved.x * step, fit.codes.first.second + moved.y * step),
      Endpoints(fit.codes.second.first + moved.z * step, fit.codes.second.second + moved.w * step),
    );
    fit = try_mode(candidate, fit.place, storable(params.modes[fit.place], codes), fit);
  }
  return fit;
}

fn fit_candidate(candidate: u32, search: LineSearch) -> Bc6hFit {
  var fit = NO_BC6H_FIT;
  for (var start = 0u; start < search.starts && fit.choice.error > 0; start++) {
    var choice = Choice(vec4(0u), i32(NO_KEY));
    for (var which = 0u; which < subset_count(candidate); which++) {
      let texels = subset_of(candidate, which) & inside;
      let projection = project(texels, principal_axis(covariance(moments_of(texels))));
      choice.indices |= start_indices(projection, texels, last_index_of(candidate), search, start);
    }
    for (var round = 0u; round < search.rounds; round++) {
      let own = refit(candidate, choice.indices);
      if own.choice.error < fit.choice.error {
        fit = own;
      }
      if own.choice.error >= choice.error {
        break;
      }
      choice = own.choice;
    }
  }
  for (var nudge = 0u; nudge < search.nudges && fit.choice.error > 0; nudge++) {
    let before = fit.choice.error;
    fit = nudge_codes(candidate, fit);
    if fit.choice.error == before {
      break;
    }
  }
  return fit;
}

fn pack_bc6h(candidate: u32, fit: Bc6hFit) -> vec4u {
  let second = subset_of(candidate, 1u);
  put_bc6h_endpoints(fit.place, fit.codes);
  put(candidate, select(5u, 0u, candidate == ONE_SUBSET));
  for (var texel = 0u; texel < 16u; texel++) {
    let index = index_at(fit.choice.indices, texel);
    put(u32(index), 5u - subset_count(candidate) - u32(texel == 0u || texel == second >> 16u));
    let codes = subset_endpoints(fit.codes, u32(has_texel(second, texel)));
    measure(texel, decoded_halves(params.modes[fit.place], codes, last_index_of(candidate), index));
  }
  return written;
}

fn encode_block() -> vec4u {
  load_halves();
  let partitions = rank_partitions(2u, 0u, select(0u, 32u, params.partitions > 0u));
  var candidates = empty_ranking();
  for (var turn = 0u; turn <= params.partitions; turn++) {
    let candidate = select(u32(key_at(partitions, turn - 1u) & 63), ONE_SUBSET, turn == 0u);
    let error = fit_candidate(candidate, params.rough).choice.error;
    candidates = ranked(candidates, (min(error, 0x1ffffff) << 6u) | i32(candidate));
  }
  var best = NO_BC6H_FIT;
  var winner = 0u;
  for (var turn = 0u; turn < params.finalists; turn++) {
    let candidate = u32(key_at(candidates, turn) & 63);
    let fit = fit_candidate(candidate, params.thorough);
    if fit.choice.error < best.choice.error {
      best = fit;
      winner = candidate;
    }
  }
  return pack_bc6h(winner, best);
}
