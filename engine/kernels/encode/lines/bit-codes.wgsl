// Lines as BC1 and BC7 decode them: a code is a value's highest bits, and an entry of the palette is rounded.

fn largest_codes(line: Line) -> vec4i {
  return (vec4(1) << line.bits) - 1;
}

// A code's bits, repeated to fill eight.
fn widened(line: Line, codes: vec4i) -> vec4i {
  return (codes * (((vec4(1) << line.bits) + 1) << (16u - 2u * line.bits))) >> vec4(8u);
}

// The largest codes that do not exceed the values.
fn codes_below(line: Line, values: vec4i) -> vec4i {
  let codes = (values << line.bits) >> vec4(8u);
  return codes - vec4i(values < widened(line, codes));
}

// The index's share of the last one, rounded to some bits.
fn weight_of(index: i32, last_index: i32, bits: u32) -> i32 {
  return (index * i32((256u << bits) / u32(last_index)) + 128) >> 8u;
}

fn interpolate(line: Line, values: Endpoints, index: i32) -> vec4i {
  let weight = weight_of(index, line.last_index, line.weight_bits);
  let half = 1 << (line.weight_bits - 1u);
  return values.first + (((values.second - values.first) * weight + half) >> vec4(line.weight_bits));
}

fn rounding_misses(line: Line, values: Endpoints, index: i32) -> i32 {
  return 0;
}
