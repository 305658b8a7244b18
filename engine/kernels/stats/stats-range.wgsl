// Each tile's extremes and where they lie, its sum, and its counts of NaN and Inf.

// Under 32 bits a channel, the low 13 bits of a key are free to hold its place in the tile, so that one `min`
// or `max` finds both.
const PLACE_BITS = vec4(13u);
const PLACES = vec4(0x1fffu);
const NONE = vec4(0xffffffffu);
const TINY = vec4(63u << 23u);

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

// Only a tile of one value can have the extremes that this starts with, and then both are at its first place.
fn nothing() -> Partial {
  return Partial(NONE, vec4(0u), vec4(0u), vec4(0u), vec4(0u), vec4(0u), vec4(0u));
}

// Zero wraps round, so that it is not tiny.
fn tininess(bits: vec4u) -> vec4u {
  return select((bits & MAGNITUDE) - 1u, NONE, is_narrow());
}

// Takes every float to be finite and not tiny.
fn measure_ordinary(texel: vec4u, place: u32) -> Partial {
  let format = source_format();
  let bits = unpack_finite(format, texel);
  let keys = select(unpack_units(format, texel), float_keys(bits), is_float(format));
  let at = vec4(place);
  var found = Partial(keys, keys, at, at, vec4(0u), vec4(0u), vec4(0u));
  if is_narrow() {
    found.low = (keys << key_shift()) + at;
    found.high = (keys << key_shift()) + (PLACES - at);
  }
  if sums_codes() {
    let codes = keys - zero_units(format);
    found.sum_high = select(high_half(codes), vec4(0u), is_narrow());
    found.sum_low = select(codes & vec4(0xffffu), codes, is_narrow());
  } else {
    found.sum_high = bitcast<vec4u>(bitcast<vec4f>(select(bits, value_bits(keys), decodes_srgb())) * SHRINK);
  }
  return found;
}

fn place_of(xy: vec2u) -> u32 {
  return (xy.y % TILE.y) * TILE.x + xy.x % TILE.x;
}

fn measure(texel: vec4u, xy: vec2u) -> Partial {
  var found = measure_ordinary(texel, place_of(xy));
  if is_float(source_format()) {
    let bits = unpack_floats(source_format(), texel);
    let tiny = tininess(bits) < TINY - 1u;
    let finite = is_finite(bits);
    found.low = select(NONE, found.low, finite);
    found.high = select(vec4(0u), found.high, finite);
    found.sum_high = select(vec4(0u), found.sum_high, finite & !tiny);
    found.sum_low = select(vec4(0u), bitcast<vec4u>(scaled(bits, vec4(96))), tiny);
    found.non_finite = select(select(vec4(0x10000u), vec4(1u), is_nan(bits)), vec4(0u), finite);
  }
  return found;
}

fn add(a: vec4u, b: vec4u) -> vec4u {
  if sums_codes() {
    return a + b;
  }
  return bitcast<vec4u>(bitcast<vec4f>(a) + bitcast<vec4f>(b));
}

// For a `b` whose places all come after those of `a`.
fn append(a: Partial, b: Partial) -> Partial {
  return Partial(
    present(min(a.low, b.low)),
    present(max(a.high, b.high)),
    present(select(a.low_at, b.low_at, (b.low < a.low) & vec4(!is_narrow()))),
    present(select(a.high_at, b.high_at, (b.high > a.high) & vec4(!is_narrow()))),
    present(add(a.sum_high, b.sum_high)),
    present(add(a.sum_low, b.sum_low)),
    present(a.non_finite + b.non_finite),
  );
}

fn combine(a: Partial, b: Partial) -> Partial {
  var both = append(a, b);
  if !is_narrow() {
    both.low_at = present(select(both.low_at, min(a.low_at, b.low_at), a.low == b.low));
    both.high_at = present(select(both.high_at, min(a.high_at, b.high_at), a.high == b.high));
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

struct Swept {
  own: Partial,
  // Otherwise `own` is of no use.
  ordinary: bool,
}

// `reduce_column` for a whole column of ordinary values. With no branch in it, the loads of ROWS_AT_ONCE
// rows overlap.
fn sweep_column(top: vec2u) -> Swept {
  let format = source_format();
  var own = nothing();
  var tiniest = NONE;
  for (var down = 0u; down < TILE.y; down += ROWS_AT_ONCE * ROW_STEP) {
    for (var row = 0u; row < ROWS_AT_ONCE; row++) {
      let y = down + row * ROW_STEP;
      let texels = load_aligned(top + vec2(0u, y));
      var four: array<Partial, 4>;
      for (var x = 0u; x < 4u; x++) {
        four[x] = measure_ordinary(texels[x], place_of(top) + y * TILE.x + x);
        tiniest = min(tiniest, tininess(texels[x] & field_mask(format)));
      }
      own = append(own, append(append(four[0], four[1]), append(four[2], four[3])));
    }
  }
  let finite = (own.low > SIGN - beyond_finite(format) + PLACES) & (own.high < SIGN + beyond_finite(format));
  return Swept(own, !is_float(format) || all(present(vec4u(!finite | (tiniest < TINY - 1u))) == vec4(0u)));
}

@compute @workgroup_size(LANES)
fn main(
  @builtin(workgroup_id) tile: vec3u,
  @builtin(num_workgroups) tiles: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let top = column_top(tile.xy, lane);
  var column: Swept;
  if all((tile.xy + 1u) * TILE <= source_size()) && rows_align() {
    column = sweep_column(top);
  }
  if !column.ordinary {
    column.own = reduce_column(top);
  }
  let total = reduce_lanes(column.own, lane);
  if lane == 0u {
    store_partial(tile.y * tiles.x + tile.x, total);
  }
}
