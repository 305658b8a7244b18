// A ramp is the evenly spaced part of a BC4 palette: 7 steps from one endpoint to the other, or 5 steps and beside them
// both ends of the range. This part says what a ramp makes of one channel of a block, and packs it.
//
// Values and endpoints are counted from the low end of their range, so signed ones are like any other.

// Places on a ramp are codes with this many bits of fraction.
const RAMP_FRACTION: u32 = 14;
// More than the rounding errors of a place, and less than a seventh of a code.
const RAMP_SLACK: u32 = 8;

// The format's index for each position, three bits each. Positions 6 and 7 of 5 steps are the ends of the range.
const INDICES_OF_7_STEPS: u32 = 0x09cbb9;
const INDICES_OF_5_STEPS: u32 = 0xf8d8d0;

const RAMP_CODE = 1 << RAMP_FRACTION;
const TOP_ENDPOINT = 255 - i32(SOURCE.encoding == SNORM);
const TOP_VALUE = i32(1u << SOURCE.bits.x) - 1 - i32(SOURCE.encoding == SNORM);
const ENDPOINT_PITCH = TOP_VALUE * RAMP_CODE / TOP_ENDPOINT;

struct Ramp {
  low: i32,
  high: i32,
  steps: i32,
}

// Where a ramp lies, and how a place on it becomes a position.
struct RampPlaces {
  start: i32,
  length: i32,
  stride: i32,
  shift: u32,
  scale: i32,
  // The positions that pass the alpha test, or fail it, however a device rounds.
  first_passing: i32,
  last_failing: i32,
}

var<private> channel_values: Rows;

fn channel_threshold() -> i32 {
  return select(0, params.block.alpha_threshold, SOURCE.channels == 4u);
}

// Which values may take the top end of the range. The others may take the bottom.
fn lean_high(values: vec4i) -> vec4<bool> {
  return values >= vec4(select(TOP_VALUE / 2 + 1, channel_threshold(), channel_threshold() > 0));
}

fn end_distances(values: vec4i) -> vec4i {
  return RAMP_CODE * select(values, TOP_VALUE - values, lean_high(values));
}

fn ramp_places(ramp: Ramp) -> RampPlaces {
  let range = ramp.high - ramp.low;
  var places = RampPlaces();
  places.start = ramp.low * ENDPOINT_PITCH;
  places.length = range * ENDPOINT_PITCH;
  places.stride = i32(u32(places.length + ramp.steps / 2) / u32(ramp.steps));
  places.shift = firstLeadingBit(u32(places.length)) - 14u;
  places.scale = i32(u32(ramp.steps << 28u) / u32(places.length >> places.shift));
  if channel_threshold() > 0 {
    let cut = (channel_threshold() - ramp.low) * ramp.steps;
    places.first_passing = min((cut + range - 1) / range, ramp.steps);
    places.last_failing = max((cut - ramp.steps) / range, 0);
  }
  return places;
}

// The nearest position for each value, among those on its side of the alpha test.
fn ramp_positions(places: RampPlaces, values: vec4i) -> vec4i {
  let along = clamp(RAMP_CODE * values - places.start, vec4(0), vec4(places.length));
  let nearest = ((along >> vec4(places.shift)) * places.scale + (1 << 27)) >> vec4(28u);
  if channel_threshold() == 0 {
    return nearest;
  }
  return select(min(nearest, vec4(places.last_failing)), max(nearest, vec4(places.first_passing)), lean_high(values));
}

// How far above each value its position lies.
fn ramp_misses(places: RampPlaces, values: vec4i, positions: vec4i) -> vec4i {
  return positions * places.stride - (RAMP_CODE * values - places.start);
}

fn row_indices(ramp: Ramp, places: RampPlaces, values: vec4i) -> u32 {
  var positions = ramp_positions(places, values);
  if ramp.steps == 5 {
    let high = lean_high(values);
    let threshold = channel_threshold();
    let crosses = select(vec4(ramp.low >= threshold), vec4(ramp.high < threshold), high) & vec4(threshold > 0);
    let nearer = end_distances(values) <= abs(ramp_misses(places, values, positions));
    positions = select(positions, 6 + vec4i(high), crosses | nearer);
  }
  let table = select(INDICES_OF_5_STEPS, INDICES_OF_7_STEPS, ramp.steps == 7);
  return dot((vec4(table) >> vec4u(3 * positions)) & vec4(7u), vec4(1u, 1u << 3u, 1u << 6u, 1u << 9u));
}

// The format tells the two kinds apart by the order of the endpoints.
fn pack_ramp(ramp: Ramp) -> vec2u {
  let rising = vec2u(vec2(ramp.low, ramp.high) - 127 * i32(SOURCE.encoding == SNORM)) & vec2(255u);
  let endpoints = select(rising, rising.yx, ramp.steps == 7);
  let places = ramp_places(ramp);
  let upper = row_indices(ramp, places, channel_values[0]) | (row_indices(ramp, places, channel_values[1]) << 12u);
  let lower = row_indices(ramp, places, channel_values[2]) | (row_indices(ramp, places, channel_values[3]) << 12u);
  return vec2(endpoints.x | (endpoints.y << 8u) | (upper << 16u), (upper >> 16u) | (lower << 8u));
}

// The code that a texel of a packed channel decodes to.
fn decode_channel(words: vec2u, texel: u32) -> i32 {
  let endpoints = vec2i((words.xx >> vec2(0u, 8u)) + 127u * u32(SOURCE.encoding == SNORM)) & vec2(255);
  let half = select(words.y >> 8u, (words.x >> 16u) | (words.y << 16u), texel < 8u);
  let index = i32((half >> (3u * (texel % 8u))) & 7u);
  // In 35ths, both kinds of step are whole.
  let step = select(7, 5, endpoints.x > endpoints.y);
  let weight = select(step * (index - 1), 35 * index, index < 2);
  let on_ramp = endpoints.x * (35 - weight) + endpoints.y * weight;
  let mixed = select(on_ramp, 35 * TOP_ENDPOINT * (index - 6), step == 7 && index > 5);
  return params.block.least + (mixed * TOP_VALUE + 35 * TOP_ENDPOINT / 2) / (35 * TOP_ENDPOINT);
}
