// An octahedral map and its border. Beyond an edge lies the map itself, turned half a circle.

struct AtlasBorderParams {
  side: i32,
  border: i32,
  flip_y: u32,
  first: u32,
  count: u32,
  offset: u32,
}

@group(0) @binding(0) var<storage> params: AtlasBorderParams;
@group(0) @binding(1) var<storage> source: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> dest: array<vec4u>;

const WORKGROUP = 128u;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let side = params.side;
  let width = side + 2 * params.border;
  for (var index = id.x; index < params.count; index += groups.x * WORKGROUP) {
    let number = i32(params.first + index);
    let shifted = vec2(number % width, number / width) - params.border + side;
    let copy = shifted / side;
    let turned = (copy.x + copy.y) % 2 == 1;
    let at = select(shifted % side, side - 1 - shifted % side, vec2(turned, turned != (params.flip_y != 0u)));
    dest[params.offset / 16u + index] = source[at.y * side + at.x];
  }
}
