// Each tile's mean and variance, in three sweeps: its extremes, the mean of each value's share of the way
// from one to the other, and the squares about that mean. Shares neither overflow nor cancel.

struct Partial {
  sum: vec4f,
  count: vec4u,
}

// The complement of each channel's least key, since workgroup memory starts at 0, then its greatest.
var<workgroup> extremes: array<atomic<u32>, 8>;
var<workgroup> mean: vec4f;

var<private> lowest: vec4u;
var<private> power: vec4i;
var<private> origin: vec4f;
var<private> span: vec4f;
var<private> squaring: bool;
var<private> centre: vec4f;

fn distance_from_lowest(keys: vec4u) -> vec4f {
  if is_float(source_format()) || decodes_srgb() {
    return scaled(value_bits(keys), power) - origin;
  }
  return vec4f(keys - lowest);
}

fn find_extremes(tile: vec2u, lane: u32) {
  let end = min((tile + 1u) * TILE, source_size());
  var low = vec4(0u);
  var high = vec4(0u);
  for (var xy = tile * TILE + vec2(lane, 0u); all(xy < end); xy.y++) {
    let keys = keys_of(load(xy));
    low = select(low, max(low, ~keys), finite_keys(keys));
    high = select(high, max(high, keys), finite_keys(keys));
  }
  for (var channel = 0u; channel < 4u; channel++) {
    atomicMax(&extremes[channel], low[channel]);
    atomicMax(&extremes[4u + channel], high[channel]);
  }
  workgroupBarrier();
  for (var channel = 0u; channel < 4u; channel++) {
    lowest[channel] = ~atomicLoad(&extremes[channel]);
    high[channel] = atomicLoad(&extremes[4u + channel]);
  }
  // This brings the larger magnitude to between 1 and 2, or a denormal to at least 2⁻²³.
  power = 127 - vec4i(exponent_of(max(value_bits(lowest) & MAGNITUDE, value_bits(high) & MAGNITUDE)));
  origin = scaled(value_bits(lowest), power);
  span = select(vec4(1f), distance_from_lowest(high), high > lowest);
}

fn nothing() -> Partial {
  return Partial();
}

fn measure(texel: vec4u, xy: vec2u) -> Partial {
  let keys = keys_of(texel);
  let finite = finite_keys(keys);
  let share = select(vec4(0f), distance_from_lowest(keys) / span, finite & (keys != lowest));
  let offset = select(vec4(0f), share - centre, finite);
  return Partial(select(offset, offset * offset, squaring), vec4u(finite));
}

fn combine(a: Partial, b: Partial) -> Partial {
  return Partial(a.sum + b.sum, a.count + b.count);
}

@compute @workgroup_size(LANES)
fn main(
  @builtin(workgroup_id) tile: vec3u,
  @builtin(num_workgroups) tiles: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  find_extremes(tile.xy, lane);
  for (var field = 0u; field < 2u; field++) {
    let total = reduce_tile(tile.xy, lane);
    if lane == 0u {
      mean = total.sum / vec4f(max(total.count, vec4(1u)));
      store_channels(tile.y * tiles.x + tile.x, field, bitcast<vec4u>(mean));
    }
    centre = workgroupUniformLoad(&mean);
    squaring = true;
  }
}
