// The search for a line's endpoints.

struct Fit {
  codes: Endpoints,
  // The sum of squared differences from the decoded texels.
  error: i32,
}

const NO_FIT = Fit(Endpoints(), i32(NO_KEY));

fn squares_of(line: Line, moments: Moments) -> i32 {
  return sum_of(select(vec4(0), moments.products.own, line.bits > vec4(0u)));
}

fn better_fit(fit: Fit, codes: Endpoints, error: i32) -> Fit {
  if error < fit.error {
    return Fit(codes, error);
  }
  return fit;
}

fn try_codes(line: Line, moments: Moments, fit: Fit, codes: Endpoints) -> Fit {
  return better_fit(fit, codes, squares_of(line, moments) + choose_indices(line, codes).error);
}

// Moves each code down and up, keeping its P-bit.
fn nudged(line: Line, moments: Moments, given: Fit) -> Fit {
  var fit = given;
  for (var turn = 0u; turn < 16u; turn++) {
    let size = select(2, 1, line.p_bits == NO_P_BITS) * select(1, -1, turn % 2u == 0u);
    let channels = select(1u << (turn / 4u), 7u, line.grey && turn < 12u);
    let step = select(vec4(0), vec4(size), lanes_of(channels));
    let on_first = i32(turn % 4u < 2u);
    let codes = Endpoints(fit.codes.first + on_first * step, fit.codes.second + (1 - on_first) * step);
    if all(max(vec4u(codes.first), vec4u(codes.second)) <= vec4u(largest_codes(line))) {
      fit = try_codes(line, moments, fit, codes);
    }
  }
  return fit;
}

// Improves on `given`. The line must have texels.
fn fit_line(line: Line, moments: Moments, search: LineSearch, given: Fit) -> Fit {
  var fit = given;
  let projection = project(line.texels, principal_axis(of_channels(covariance(moments), line.bits > vec4(0u))));
  for (var start = 0u; start < search.starts && fit.error > 0; start++) {
    var choice = Choice(start_indices(projection, line.texels, line.last_index, search, start), i32(NO_KEY));
    for (var round = 0u; round < search.rounds; round++) {
      let before = choice.error;
      let codes = fit_endpoints(line, moments, choice.indices);
      choice = choose_indices(line, codes);
      fit = better_fit(fit, codes, squares_of(line, moments) + choice.error);
      if choice.error >= before {
        break;
      }
    }
  }
  for (var nudge = 0u; nudge < search.nudges && fit.error > 0; nudge++) {
    let before = fit.error;
    fit = nudged(line, moments, fit);
    if fit.error == before {
      break;
    }
  }
  return fit;
}
