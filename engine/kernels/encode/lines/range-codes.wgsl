// Lines as ASTC decodes them, in place of bit-codes.wgsl. A code is a value's rank in the line's range, which is in
// the table: see range-codes.ts.

fn range_bytes(line: Line, at: vec4i, byte: u32) -> vec4i {
  let words = line.range + vec4u(at);
  let bytes = vec4(table[words.x], table[words.y], table[words.z], table[words.w]) >> vec4(8u * byte);
  return vec4i(bytes & vec4(255u));
}

fn largest_codes(line: Line) -> vec4i {
  return select(vec4(0), codes_below(line, vec4(255)), line.bits > vec4(0u));
}

fn widened(line: Line, codes: vec4i) -> vec4i {
  return range_bytes(line, codes, 0u);
}

// The largest codes that do not exceed the values.
fn codes_below(line: Line, values: vec4i) -> vec4i {
  return range_bytes(line, values, 1u);
}

// An entry in 64ths. A weight is the index's bits, repeated to fill six, and 1 more in the upper half.
fn exact_entry(line: Line, values: Endpoints, index: i32) -> vec4i {
  let repeated = (index * i32(16383u / u32(line.last_index))) >> 8u;
  return 64 * values.first + (values.second - values.first) * (repeated + (repeated >> 5u));
}

// The top byte of 16 bits.
fn interpolate(line: Line, values: Endpoints, index: i32) -> vec4i {
  return (257 * exact_entry(line, values, index) + 32) >> vec4(14u);
}

// In how many channels of an entry the nearest code is another one. That is what a GPU gives, as ASTC or as BC7.
fn rounding_misses(line: Line, values: Endpoints, index: i32) -> i32 {
  let nearest = (exact_entry(line, values, index) + 32) >> vec4(6u);
  return sum_of((nearest ^ interpolate(line, values, index)) & vec4(1));
}
