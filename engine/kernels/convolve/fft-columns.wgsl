// The second pass: transforms columns, multiplies them by the kernel's spectrum, and transforms them back.
// A workgroup's columns are neighbours and stay interleaved, so that it reads runs of memory.

const COLUMNS = POINTS / FFT.y;

fn plane_index(group: vec3u, index: u32) -> u32 {
  return (index / COLUMNS) * FFT.x + group.x * COLUMNS + index % COLUMNS;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let start = plane_start(group);
  for (var turn = 0u; turn < POINTS; turn += WORKGROUP) {
    points[slot(turn + lane)] = planes[start + plane_index(group, turn + lane)];
  }
  forward(lane, FFT.y, COLUMNS);
  if !of_kernel() {
    for (var turn = 0u; turn < POINTS; turn += WORKGROUP) {
      points[slot(turn + lane)] = times(points[slot(turn + lane)], planes[plane_index(group, turn + lane)]);
    }
    inverse(lane, FFT.y, COLUMNS);
  }
  for (var turn = 0u; turn < POINTS; turn += WORKGROUP) {
    planes[start + plane_index(group, turn + lane)] = points[slot(turn + lane)];
  }
}
