// The texels of a cube under a texel of a turned cube or of an octahedral map.

@group(0) @binding(1) var<storage> source: array<vec4f>;

// A rectangle of a face that holds the texel. An octahedral map folds only at the nine points that are tried.
fn bounds_on(axes: mat3x3f, texel: Texel) -> mat2x2f {
  var low = vec2(1f);
  var high = vec2(-1f);
  for (var at = 0u; at < 9u; at++) {
    let point = surface_point(texel, mix(texel.low, texel.high, vec2(f32(at % 3u), f32(at / 3u)) / 2)) * axes;
    if point.z < 0.01 {
      // Only a large texel reaches from the face's horizon to the face.
      let reach = select(-1f, 1f, params.side < 16u);
      return mat2x2f(vec2(-reach), vec2(reach));
    }
    low = min(low, point.xy / point.z - SLACK);
    high = max(high, point.xy / point.z + SLACK);
  }
  return mat2x2f(max(low, vec2(-1f)), min(high, vec2(1f)));
}

fn gather(texel: Texel) -> Mean {
  let side = params.source_size.x;
  let turn = mat3x3f(params.turn[0].x, 0, params.turn[0].y, 0, 1, 0, params.turn[1].x, 0, params.turn[1].y);
  var mean = NO_LIGHT;
  for (var face = 0u; face < 6u; face++) {
    let axes = turn * face_axes(face);
    let bounds = bounds_on(axes, texel);
    if any(bounds[0] >= bounds[1]) {
      continue;
    }
    let first = vec2u((bounds[0] + 1) * f32(side) / 2);
    let counts = min(vec2u((bounds[1] + 1) * f32(side) / 2) + 1u, vec2(side)) - first;
    for (var cell = 0u; cell < counts.x * counts.y; cell++) {
      let at = first + vec2(cell % counts.x, cell / counts.x);
      let edges = vec4(across(vec2f(at), side), across(vec2f(at + 1u), side));
      let corners = mat3x4f(edges.xzzx, edges.yyww, vec4(1f)) * transpose(axes);
      mean = with_cell(mean, texel, corners, source[params.row_places[face * side + at.y] * side + at.x].rgb);
    }
  }
  return mean;
}
