// The first of three passes over a plane: gathers its rows, and transforms them.

fn weight_at(xy: vec2u) -> f32 {
  if any(xy >= params.kernel_size) {
    return 0;
  }
  let at = xy.y * params.kernel_size.x + xy.x;
  return table[FFT_TWIDDLES + at / 2u][at % 2u] * params.inverse_gain;
}

// The transforms' scale comes first, so that no spectrum overflows.
fn value_at(xy: vec2u, channel: u32) -> f32 {
  return bitcast<f32>(load_bits(column_start(xy.x), row_start(xy.y), channel)) * (1 / f32(FFT.x * FFT.y));
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let pair = pair_of(group);
  for (var turn = 0u; turn < POINTS; turn += WORKGROUP) {
    let xy = row_point(group, turn + lane);
    if of_kernel() {
      points[slot(turn + lane)] = vec2(weight_at(xy), 0);
    } else {
      points[slot(turn + lane)] = vec2(value_at(pair.real + xy, pair.channel), value_at(pair.imaginary + xy, pair.channel));
    }
  }
  forward(lane, FFT.x, 1u);
  for (var turn = 0u; turn < POINTS; turn += WORKGROUP) {
    planes[plane_start(group) + group.x * POINTS + turn + lane] = points[slot(turn + lane)];
  }
}
