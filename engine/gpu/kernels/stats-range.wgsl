// Each tile's extremes and where they lie, its sum, and its counts of NaN and Inf.

// Under 32 bits a channel, the low 13 bits of a key are free to hold its place in the tile, so that one `min`
// or `max` finds both.
const PLACE_BITS = vec4(13u);
const PLACES = vec4(0x1fffu);
const NONE = vec4(0xffffffffu);

struct Partial {
  low: vec4u,
  high: vec4u,
  low_at: vec4u,
  high_at: vec4u,
  // Of floats: the bits of the shrunk and the magnified sum. Of codes: the sums of their two halves.
  sum_high: vec4u,
  sum_low: vec4u,
  // NaN in the low half, Inf in the high half.
  non_finite: vec4u,
}

fn is_narrow() -> bool {
  return source_format().bits.x < 32u;
}

fn sums_codes() -> bool {
  return !is_float(source_format()) && !decodes_srgb();
}

fn key_shift() -> vec4u {
  return select(vec4(0u), PLACE_BITS, is_narrow() && !is_float(source_format()));
}

fn high_half(codes: vec4u) -> vec4u {
  let extended = bitcast<vec4u>(bitcast<vec4i>(codes) >> vec4(16u));
  return select(codes >> vec4(16u), extended, zero_units(source_format()) != vec4(0u));
}

fn nothing() -> Partial {
  return Partial(NONE, vec4(0u), NONE, NONE, vec4(0u), vec4(0u), vec4(0u));
}

fn measure(texel: vec4u, xy: vec2u) -> Partial {
  let format = source_format();
  let keys = keys_of(texel);
  let at = vec4((xy.y % TILE.y) * TILE.x + xy.x % TILE.x);
  var found = Partial(keys, keys, at, at, vec4(0u), vec4(0u), vec4(0u));
  if is_narrow() {
    found.low = (keys << key_shift()) + at;
    found.high = (keys << key_shift()) + (PLACES - at);
  }

  if sums_codes() {
    let codes = keys - zero_units(format);
    found.sum_high = select(high_half(codes), vec4(0u), is_narrow());
    found.sum_low = select(codes & vec4(0xffffu), codes, is_narrow());
    return found;
  }
  if decodes_srgb() {
    found.sum_high = bitcast<vec4u>(bitcast<vec4f>(value_bits(keys)) * SHRINK);
    return found;
  }

  const TINY = vec4(63u << 23u);
  let bits = unpack_floats(format, texel);
  // Zero wraps round, and so takes the short way.
  let tiny = vec4(!is_narrow()) & ((bits & MAGNITUDE) - 1u < TINY - 1u);
  let finite = is_finite(bits);
  found.sum_high = bitcast<vec4u>(bitcast<vec4f>(select(vec4(0u), bits, finite & !tiny)) * SHRINK);
  if any(tiny | !finite) {
    found.sum_low = select(vec4(0u), bitcast<vec4u>(scaled(bits, vec4(96))), tiny);
    found.non_finite = select(select(vec4(0x10000u), vec4(1u), is_nan(bits)), vec4(0u), finite);
    found.low = select(NONE, found.low, finite);
    found.high = select(vec4(0u), found.high, finite);
  }
  return found;
}

fn add(a: vec4u, b: vec4u) -> vec4u {
  if sums_codes() {
    return a + b;
  }
  return bitcast<vec4u>(bitcast<vec4f>(a) + bitcast<vec4f>(b));
}

fn combine(a: Partial, b: Partial) -> Partial {
  var both = Partial(
    min(a.low, b.low),
    max(a.high, b.high),
    NONE,
    NONE,
    add(a.sum_high, b.sum_high),
    vec4(0u),
    a.non_finite + b.non_finite,
  );
  if sums_codes() || !is_narrow() {
    both.sum_low = add(a.sum_low, b.sum_low);
  }
  if !is_narrow() {
    both.low_at = min(select(NONE, a.low_at, a.low == both.low), select(NONE, b.low_at, b.low == both.low));
    both.high_at = min(select(NONE, a.high_at, a.high == both.high), select(NONE, b.high_at, b.high == both.high));
  }
  return both;
}

fn store_extreme(record: u32, side: u32, ranked: vec4u, at: vec4u, found: vec4<bool>) {
  let keys = select(ranked, ranked & ~PLACES, is_narrow()) >> key_shift();
  var high = value_bits(keys);
  var low = vec4(0u);
  if !is_float(source_format()) {
    let codes = keys - zero_units(source_format());
    high = bitcast<vec4u>(vec4f(bitcast<vec4i>(high_half(codes))) * 65536f);
    low = whole_bits(vec4i(codes & vec4(0xffffu)));
  }
  store_channels(record, 2u * side, select(vec4(0u), high, found));
  store_channels(record, 2u * side + 1u, low);
  store_channels(record, 4u + side, whole_bits(vec4i(select(vec4(0u), at, found))));
}

fn store_partial(record: u32, total: Partial) {
  let found = (total.low != NONE) | vec4(!is_float(source_format()));
  store_extreme(record, 0u, total.low, select(total.low_at, total.low & PLACES, is_narrow()), found);
  store_extreme(record, 1u, total.high, select(total.high_at, ~total.high & PLACES, is_narrow()), found);

  var sum = array(total.sum_high, total.sum_low);
  if sums_codes() {
    let upper = bitcast<vec4i>(total.sum_high) + (bitcast<vec4i>(total.sum_low) >> vec4(16u));
    let lower = ((upper & vec4(63)) << vec4(16u)) | vec4i(total.sum_low & vec4(0xffffu));
    sum = array(whole_bits(upper >> vec4(6u)), whole_bits(lower));
  }
  store_channels(record, 6u, sum[0]);
  store_channels(record, 7u, sum[1]);
  store_channels(record, 8u, whole_bits(vec4i(total.non_finite & vec4(0xffffu))));
  store_channels(record, 9u, whole_bits(vec4i(total.non_finite >> vec4(16u))));
}

@compute @workgroup_size(LANES)
fn main(
  @builtin(workgroup_id) tile: vec3u,
  @builtin(num_workgroups) tiles: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let total = reduce_tile(tile.xy, lane);
  if lane == 0u {
    store_partial(tile.y * tiles.x + tile.x, total);
  }
}
