// Overwrites each finished sum that took a NaN or an Inf, working on bits alone. Its tiles and stages are
// those of convolve-direct.wgsl.

@group(0) @binding(3) var<storage> weights: array<u32>;

const SIGN = 0x80000000u;
const QUIET_NAN = 0x7fc00000u;

// `term` is NaN or Inf.
fn add_non_finite(sum: u32, term: u32) -> u32 {
  let opposed = (sum & MAGNITUDE) >= INFINITY && sum != term;
  return select(term, QUIET_NAN, opposed || (term & MAGNITUDE) > INFINITY);
}

fn mark(value: u32, y: u32) {
  var sum = dest[dest_index(value, y)];
  for (var i = params.direct.first_column; i < params.direct.end_column; i++) {
    let column = column_start(value / params.channels + i);
    for (var j = 0u; j < params.kernel_size.y; j++) {
      let bits = load_bits(column, row_start(y + j), value % params.channels);
      let weight = weights[i * params.kernel_size.y + j];
      if (bits & MAGNITUDE) >= INFINITY && (weight & MAGNITUDE) != 0u {
        sum = add_non_finite(sum, bits ^ (weight & SIGN));
      }
    }
  }
  dest[dest_index(value, y)] = sum;
}

@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= params.size.x * params.channels {
    return;
  }
  let first = params.direct.first_row + 4u * id.y;
  for (var y = first; y < min(first + 4u, params.size.y); y++) {
    mark(id.x, y);
  }
}
