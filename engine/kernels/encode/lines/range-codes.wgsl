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

// A weight is the index's bits, repeated to fill six, and 1 more in the upper half. An entry is the top byte of 16 bits.
fn interpolate(line: Line, values: Endpoints, index: i32) -> vec4i {
  let repeated = (index * i32(16383u / u32(line.last_index))) >> 8u;
  let weight = repeated + (repeated >> 5u);
  return (257 * (64 * values.first + (values.second - values.first) * weight) + 32) >> vec4(14u);
}
