// Planes of FFT.x by FFT.y complex points: first the kernel's, then one for each row of workgroups.

@group(1) @binding(0) var<storage, read_write> planes: array<vec2f>;

// Two chunks of a channel, by their corners in the window. One past the band's last gives no result.
struct Pair {
  real: vec2u,
  imaginary: vec2u,
  channel: u32,
}

fn of_kernel() -> bool {
  return params.fft.of_kernel != 0u;
}

fn plane_start(group: vec3u) -> u32 {
  return select(group.y + 1u, 0u, of_kernel()) * FFT.x * FFT.y;
}

fn chunk_corner(chunk: u32) -> vec2u {
  return vec2(chunk % params.fft.chunks_across, chunk / params.fft.chunks_across) * (FFT - params.kernel_size + 1u);
}

fn pair_of(group: vec3u) -> Pair {
  let plane = params.fft.first_plane + group.y;
  let first = 2u * (plane / params.channels);
  return Pair(chunk_corner(first), chunk_corner(first + 1u), plane % params.channels);
}

// Where a point of a workgroup that holds whole rows lies in its plane.
fn row_point(group: vec3u, index: u32) -> vec2u {
  let at = group.x * POINTS + index;
  return vec2(at % FFT.x, at / FFT.x);
}
