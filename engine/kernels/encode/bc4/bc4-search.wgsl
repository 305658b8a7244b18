// Finds the best ramp for one channel of a block: that of BC4, either of BC5's, or BC3's alpha.
//
// Each attempt takes a span of the values: all of them for 7 steps, and for 5 steps those that are more than a margin
// from the ends of the range. It tries the ramp that just covers the span. Then it lets the span overhang the ramp, or
// fall short of it, by a grid of amounts at either end. Each start gives the values other positions, to which least
// squares fits the endpoints. Last, the best ramp's endpoints move by one for as long as that helps.

struct ChannelLimits {
  // The side of the grid of starts, for 7 steps and for 5.
  starts: vec2i,
  // From one start to the next, in sixteenths of a step.
  spacing: i32,
  // How many margins are tried with 5 steps.
  margins: i32,
  moves: i32,
}

// The margins are 0, 1, 4, 9 and so on of this many parts of the block's range.
const MARGIN_PARTS: u32 = 24;
// Some devices round 8-bit codes down. Their squared error counts once, and that of exact decoding this many times.
const EXACT_WEIGHT: u32 = 8;

struct Span {
  steps: i32,
  margin: i32,
  // The furthest that each value can miss. It has an end of the range to take, or lies outside the image.
  bounds: Rows,
  count: i32,
  total: i32,
  least: i32,
  most: i32,
}

var<private> span: Span;
var<private> best_ramp: Ramp;
var<private> best_ramp_cost: u32;

fn in_span(bounds: vec4i) -> vec4<bool> {
  return bounds > vec4(RAMP_CODE * span.margin);
}

fn add_to_span(values: vec4i, row: u32) -> vec4i {
  let counted = (vec4(inside >> (4u * row)) & vec4(1u, 2u, 4u, 8u)) != vec4(0u);
  let bounds = select(vec4(0), select(end_distances(values), vec4(1 << 30), span.steps == 7), counted);
  let lows = select(vec4(TOP_VALUE), values, in_span(bounds));
  let highs = select(vec4(0), values, in_span(bounds));
  span.count += dot(vec4i(in_span(bounds)), vec4(1));
  span.total += dot(highs, vec4(1));
  span.least = min(span.least, min(min(lows.x, lows.y), min(lows.z, lows.w)));
  span.most = max(span.most, max(max(highs.x, highs.y), max(highs.z, highs.w)));
  return bounds;
}

fn take_span(steps: i32, margin: i32) {
  span = Span(steps, margin, Rows(), 0, 0, TOP_VALUE, 0);
  span.bounds = array(
    add_to_span(channel_values[0], 0u),
    add_to_span(channel_values[1], 1u),
    add_to_span(channel_values[2], 2u),
    add_to_span(channel_values[3], 3u),
  );
}

fn row_cost(places: RampPlaces, values: vec4i, bounds: vec4i) -> u32 {
  let misses = clamp(ramp_misses(places, values, ramp_positions(places, values)), -bounds, bounds);
  let rounded = (misses + RAMP_CODE / 2) >> vec4(RAMP_FRACTION);
  let truncated = (misses + i32(RAMP_SLACK)) >> vec4(RAMP_FRACTION);
  let error = u32(dot(rounded, rounded));
  return select(error, EXACT_WEIGHT * error + u32(dot(truncated, truncated)), TOP_VALUE == 255);
}

// The nearest ramp that has a position on each side of the alpha test where the span has a value. For 8-bit values
// a step is at least a code: such a ramp has all that a shorter one has, and no decoder has to round it.
fn allowed_ramp(low: i32, high: i32) -> Ramp {
  let threshold = channel_threshold();
  let shortest = select(1, span.steps, SOURCE.bits.x == 8u);
  let start = clamp(select(low, min(low, threshold - 1), span.least < threshold), 0, TOP_ENDPOINT - shortest);
  let end = select(high, max(high, threshold), span.most >= threshold);
  return Ramp(start, clamp(end, start + shortest, TOP_ENDPOINT), span.steps);
}

fn try_ramp(low: i32, high: i32) {
  let ramp = allowed_ramp(low, high);
  let places = ramp_places(ramp);
  let cost = row_cost(places, channel_values[0], span.bounds[0]) + row_cost(places, channel_values[1], span.bounds[1])
    + row_cost(places, channel_values[2], span.bounds[2]) + row_cost(places, channel_values[3], span.bounds[3]);
  if cost < best_ramp_cost {
    best_ramp = ramp;
    best_ramp_cost = cost;
  }
}

// The sum of the positions above bit 10 and of their squares below it, then the sum of their products with the values.
fn row_sums(values: vec4i, bounds: vec4i, scale: i32, bias: i32) -> vec2i {
  let last = select(vec4(0), vec4(span.steps), in_span(bounds));
  let positions = clamp((values * scale + bias) >> vec4(27u), vec4(0), last);
  return vec2(dot(positions, positions + 1024), dot(positions, values));
}

// `below` and `above` are how far the span overhangs the ramp, in sixteenths of a step.
fn try_start(below: i32, above: i32) {
  let scale = (1 << 23) / (span.most - span.least) * (16 * span.steps + below + above);
  let bias = (8 - below) * (1 << 23) - span.least * scale;
  let sums = row_sums(channel_values[0], span.bounds[0], scale, bias)
    + row_sums(channel_values[1], span.bounds[1], scale, bias)
    + row_sums(channel_values[2], span.bounds[2], scale, bias)
    + row_sums(channel_values[3], span.bounds[3], scale, bias);
  let positions = sums.x >> 10u;
  let squares = sums.x & 1023;
  let divisor = (span.count * squares - positions * positions) * (ENDPOINT_PITCH >> RAMP_FRACTION);
  let low = squares * span.total - positions * sums.y + divisor / 2;
  let high = low + span.steps * (span.count * sums.y - positions * span.total);
  try_ramp(i32(u32(max(low, 0)) / u32(divisor)), i32(u32(high) / u32(divisor)));
}

fn try_starts(side: i32, spacing: i32) {
  // A ramp that reaches a little past the span is the likeliest to win.
  let first = -(side - 1) * spacing * 5 / 8;
  for (var below = 0; below < side && best_ramp_cost > 0u; below++) {
    for (var above = 0; above < side; above++) {
      try_start(first + spacing * below, first + spacing * above);
    }
  }
}

fn move_endpoints(moves: i32) {
  for (var made = 0; made < moves && best_ramp_cost > 0u; made++) {
    let ramp = best_ramp;
    for (var way = 0u; way < 9u; way++) {
      if way != 4u {
        try_ramp(ramp.low + i32(way / 3u) - 1, ramp.high + i32(way % 3u) - 1);
      }
    }
    if ramp.low == best_ramp.low && ramp.high == best_ramp.high {
      return;
    }
  }
}

fn search_span(limits: ChannelLimits) {
  let before = best_ramp_cost;
  try_ramp(span.least * TOP_ENDPOINT / TOP_VALUE, (span.most * TOP_ENDPOINT + TOP_VALUE - 1) / TOP_VALUE);
  if span.most - span.least > span.steps {
    try_starts(select(limits.starts.y, limits.starts.x, span.steps == 7), limits.spacing);
  }
  if best_ramp_cost < before {
    move_endpoints(limits.moves);
  }
}

// The 8 bytes for a channel of the block. `decode_channel` says what they decode to.
fn encode_channel(channel: u32, limits: ChannelLimits) -> vec2u {
  for (var texel = 0u; texel < 16u; texel++) {
    channel_values = pushed(channel_values, source_texel(texel)[channel] - params.block.least);
  }
  best_ramp_cost = 0xffffffffu;
  var range = 0;
  for (var attempt = 0; attempt <= limits.margins && best_ramp_cost > 0u; attempt++) {
    let last_count = span.count;
    take_span(select(5, 7, attempt == 0), range * (attempt - 1) * (attempt - 1) / i32(MARGIN_PARTS));
    range = max(range, span.most - span.least);
    if attempt < 2 || span.count < last_count {
      search_span(limits);
    }
  }
  return pack_ramp(best_ramp);
}
