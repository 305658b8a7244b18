// A band of texels as they are, from a buffer to a texture or the other way.

struct RowsParams {
  size: vec2u,
}

@group(0) @binding(5) var<uniform> params: RowsParams;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if all(id.xy < params.size) {
    write_texel(0u, id.xy, read_texel(id.xy + vec2(0u, band.first_row), band.layer));
  }
}
