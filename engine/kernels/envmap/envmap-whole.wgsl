// The frame of a kernel that reads its whole input. It is joined to a part that defines `make`.

struct SkyWholeParams {
  // Counted in what one invocation makes.
  first: u32,
  count: u32,
  offset: u32,
  width: u32,
  source_width: u32,
  source_height: u32,
  alpha: f32,
  detail: f32,
  // For the twins. The shaders have them as ROOT_SIDE and FAINTEST.
  root_side: u32,
  faintest: f32,
}

@group(0) @binding(0) var<storage> params: SkyWholeParams;
@group(0) @binding(1) var<storage> source: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> dest: array<vec4f>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var index = id.x; index < params.count; index += groups.x * WORKGROUP) {
    make(params.first + index, index);
  }
}

fn store(index: u32, texel: vec4f) {
  dest[params.offset / 16u + index] = texel;
}
