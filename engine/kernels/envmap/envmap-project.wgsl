// A texel of a cube or an octahedral map, from the input texels that overlap it.
// It is joined to a part that defines `gather`, which finds those.

struct SkyProjectParams {
  // Takes the input's x and z to the output's.
  turn: mat2x2f,
  source_size: vec2u,
  side: u32,
  first_row: u32,
  rows: u32,
  offset: u32,
  // For the twin. The shader has it as OCTAHEDRAL.
  octahedral: u32,
  // Where each input row lies in the band's source.
  row_places: array<u32>,
}

@group(0) @binding(0) var<storage> params: SkyProjectParams;
@group(0) @binding(2) var<storage, read_write> dest: array<vec4f>;

// Rounding cannot hide an overlap from a search that is this much wider.
const SLACK = 1e-5;

struct Texel {
  axes: mat3x3f,
  low: vec2f,
  high: vec2f,
}

// The point of the cube or the octahedron. Solid angle is area over the cube of its distance.
fn surface_point(texel: Texel, at: vec2f) -> vec3f {
  if !OCTAHEDRAL {
    return texel.axes * vec3(at, 1);
  }
  let z = 1 - abs(at.x) - abs(at.y);
  return vec3(at + sign(at) * min(z, 0), z);
}

// `corners` has a column for each of x, y and z.
fn with_cell(mean: Mean, texel: Texel, corners: mat3x4f, color: vec3f) -> Mean {
  var drawn = corners * texel.axes;
  if OCTAHEDRAL {
    let signs = sign(vec4(1f) * corners);
    let x = abs(corners[0]);
    let y = abs(corners[1]);
    let z = abs(corners[2]);
    let fold = z * f32(signs.z < 0);
    drawn = mat3x4f(signs.x * (x + fold), signs.y * (y + fold), x + y + z);
  }
  // Cells are small, so one that comes near a face's horizon is far from the face.
  if any(drawn[2] < vec4(0.2)) {
    return mean;
  }
  let piece = overlap(drawn[0] / drawn[2], drawn[1] / drawn[2], texel.low, texel.high);
  if piece.area == 0 {
    return mean;
  }
  let point = surface_point(texel, piece.centroid);
  let nearness = inverseSqrt(dot(point, point));
  return with_light(mean, color, piece.area * nearness * nearness * nearness);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let side = params.side;
  for (var index = id.x; index < side * params.rows; index += groups.x * WORKGROUP) {
    let row = params.first_row + index / side;
    let corner = vec2(f32(index % side), f32(row % side));
    let texel = Texel(face_axes(row / side), across(corner, side), across(corner + 1, side));
    dest[params.offset / 16u + index] = mean_color(gather(texel));
  }
}
