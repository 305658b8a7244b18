// One bilinear sample a texel, from the level before.

@group(0) @binding(0) var previous: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
  let uv = 2 * vec2f(vec2u(index & 1, index >> 1));
  return Corner(vec4f(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), uv);
}

@fragment
fn halve(corner: Corner) -> @location(0) vec4f {
  return textureSampleLevel(previous, bilinear, corner.uv, 0);
}
