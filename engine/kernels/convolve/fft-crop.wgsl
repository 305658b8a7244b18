// The last pass: transforms rows back, and stores the points that the circular convolution did not wrap into.

fn store(xy: vec2u, channel: u32, sum: f32) {
  if all(xy < params.size) {
    dest[dest_index(xy.x * params.channels + channel, xy.y)] = bitcast<u32>(at_full_size(sum));
  }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let overlap = params.kernel_size - 1u;
  if row_point(group, POINTS - 1u).y < overlap.y {
    return;
  }
  for (var turn = 0u; turn < POINTS; turn += WORKGROUP) {
    points[slot(turn + lane)] = planes[plane_start(group) + group.x * POINTS + turn + lane];
  }
  inverse(lane, FFT.x, 1u);
  let pair = pair_of(group);
  for (var turn = 0u; turn < POINTS; turn += WORKGROUP) {
    let xy = row_point(group, turn + lane);
    if all(xy >= overlap) {
      let sums = points[slot(turn + lane)];
      store(pair.real + xy - overlap, pair.channel, sums.x);
      store(pair.imaginary + xy - overlap, pair.channel, sums.y);
    }
  }
}
