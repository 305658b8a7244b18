// Sums of products. A workgroup makes a tile of 32 values by 16 rows, and an invocation four rows of it: they
// slide down each column of the kernel together, so one load serves four products and no barrier is needed.

@group(0) @binding(3) var<storage> weights: array<f32>;

// NaN and Inf count as zero here. convolve-non-finite.wgsl puts them back.
fn load(column: i32, y: u32, channel: u32) -> f32 {
  let bits = load_bits(column, row_start(y), channel);
  return bitcast<f32>(select(0u, bits, (bits & MAGNITUDE) < INFINITY));
}

fn column_sums(column: i32, y: u32, channel: u32, first_weight: u32) -> vec4f {
  var values = vec4(0f, load(column, y, channel), load(column, y + 1u, channel), load(column, y + 2u, channel));
  var sums = vec4(0f);
  for (var j = 0u; j < params.kernel_size.y; j++) {
    values = vec4(values.yzw, load(column, y + j + 3u, channel));
    sums += (weights[first_weight + j] * params.inverse_gain) * values;
  }
  return sums;
}

@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let x = id.x / params.channels;
  let y = params.direct.first_row + 4u * id.y;
  if x >= params.size.x || y >= params.size.y {
    return;
  }
  var sums = vec4(0f);
  for (var i = params.direct.first_column; i < params.direct.end_column; i++) {
    sums += column_sums(column_start(x + i), y, id.x % params.channels, i * params.kernel_size.y);
  }
  for (var row = 0u; row < min(4u, params.size.y - y); row++) {
    let at = dest_index(id.x, y + row);
    var sum = sums[row];
    if params.direct.first_column > 0u {
      sum += bitcast<f32>(dest[at]);
    }
    dest[at] = bitcast<u32>(select(sum, at_full_size(sum), params.direct.end_column == params.kernel_size.x));
  }
}
