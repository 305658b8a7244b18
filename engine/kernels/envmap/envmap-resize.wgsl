// A panorama or a cube at another size, by solid angle.

// The part of an input row or column that lies under an output one. Positions run from −1 to 1.
struct AxisOverlap {
  index: u32,
  low: f32,
  size: f32,
  // The input texel starts here, so it is counted here.
  owned: u32,
}

struct SkyResizeParams {
  size: vec2u,
  counts: vec2u,
  offset: u32,
  source_width: u32,
  cube: u32,
  // Float32 bits.
  brightest: u32,
  // `counts.x` for each column, then `counts.y` for each row.
  overlaps: array<AxisOverlap>,
}

@group(0) @binding(0) var<storage> params: SkyResizeParams;
@group(0) @binding(1) var<storage> source: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> dest: array<atomic<u32>>;

const CLAMPED_COUNT = 2u;

fn light_at(column: AxisOverlap, row: AxisOverlap) -> vec3f {
  let bits = source[row.index * params.source_width + column.index].rgb;
  let outside = (bits > vec3(params.brightest)) & (bits != vec3(0x80000000u));
  if any(outside) && (column.owned & row.owned) != 0u {
    atomicAdd(&dest[CLAMPED_COUNT], 1u);
  }
  return bitcast<vec3f>(select(min(bits, vec3(params.brightest)), vec3(0u), bits >= vec3(0x80000000u)));
}

fn resized(texel: vec2u) -> vec4f {
  let first = texel * params.counts + vec2(0u, params.size.x * params.counts.x);
  var mean = NO_LIGHT;
  for (var tap = 0u; tap < params.counts.x * params.counts.y; tap++) {
    let column = params.overlaps[first.x + tap % params.counts.x];
    let row = params.overlaps[first.y + tap / params.counts.x];
    var weight = column.size * row.size;
    if weight == 0 {
      continue;
    }
    if params.cube != 0u {
      weight = solid_angle(vec2(column.low, row.low), vec2(column.size, row.size));
    }
    mean = with_light(mean, light_at(column, row), weight);
  }
  return mean_color(mean);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var index = id.x; index < params.size.x * params.size.y; index += groups.x * WORKGROUP) {
    let bits = bitcast<vec4u>(resized(vec2(index % params.size.x, index / params.size.x)));
    let at = params.offset / 4u + index * (3u + params.cube);
    atomicStore(&dest[at], bits.r);
    atomicStore(&dest[at + 1u], bits.g);
    atomicStore(&dest[at + 2u], bits.b);
    if params.cube != 0u {
      atomicStore(&dest[at + 3u], bits.a);
    }
  }
}
