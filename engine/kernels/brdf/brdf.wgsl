// The split-sum table, by Gauss-Legendre quadrature over the half vectors that reflect the view above the horizon.
//
// At one azimuth, a half vector is alpha · lean along the surface and 1 − lean along the normal, and is not of unit
// length. As lean goes from 0 to 1, the share of GGX that it has passed is lean² / (lean² + (1 − lean)²), at any alpha.

struct BrdfParams {
  side: u32,
  azimuths: u32,
  slopes: u32,
  first: u32,
  count: u32,
  offset: u32,
}

@group(0) @binding(0) var<storage> params: BrdfParams;
@group(0) @binding(2) var<storage, read_write> dest: array<vec2f>;
// The cosine and weight of each azimuth, and then the place and weight of each point along a slope.
@group(0) @binding(3) var<storage> table: array<vec2f>;

const WORKGROUP = 128u;

fn smith_root(alpha: f32, cosine: f32) -> f32 {
  return sqrt(alpha * alpha + (1 - alpha * alpha) * cosine * cosine);
}

// `toward` is the part of the view that lies along the surface at this azimuth.
fn along_slope(alpha: f32, cos_view: f32, toward: f32) -> vec2f {
  // The slope that reflects the view onto the horizon. Each form is the one that does not cancel.
  let reach = sqrt(toward * toward + cos_view * cos_view) + abs(toward);
  let steepest = select(cos_view / reach, reach / cos_view, toward > 0);
  let last_lean = steepest / (alpha + steepest);
  let view_root = smith_root(alpha, cos_view);

  var sum = vec2(0f);
  for (var index = 0u; index < params.slopes; index++) {
    let point = table[params.azimuths + index];
    let lean = last_lean * point.x;
    let rise = 1 - lean;
    let run = alpha * lean;
    let length2 = run * run + rise * rise;
    let view_half = cos_view * rise + toward * run;
    let cos_light = max(2 * view_half * rise / length2 - cos_view, 0);
    let spread = lean * lean + rise * rise;
    let visible = cos_light * view_root + cos_view * smith_root(alpha, cos_light);
    let reflected = point.y * lean * view_half * cos_light / (spread * spread * visible);
    let grazing = 1 - view_half / sqrt(length2);
    let fresnel = grazing * grazing * grazing * grazing * grazing;
    sum += reflected * vec2(1 - fresnel, fresnel);
  }
  return 4 * last_lean * sum;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var index = id.x; index < params.count; index += groups.x * WORKGROUP) {
    let number = params.first + index;
    let cos_view = (f32(number % params.side) + 0.5) / f32(params.side);
    let roughness = (f32(number / params.side) + 0.5) / f32(params.side);
    let sin_view = sqrt(1 - cos_view * cos_view);
    var sum = vec2(0f);
    for (var azimuth = 0u; azimuth < params.azimuths; azimuth++) {
      sum += table[azimuth].y * along_slope(roughness * roughness, cos_view, sin_view * table[azimuth].x);
    }
    dest[params.offset / 8u + index] = saturate(sum);
  }
}
