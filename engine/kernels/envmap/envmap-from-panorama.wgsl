// The texels of a panorama under a texel of a cube.

@group(0) @binding(1) var<storage> source: array<f32>;
// The x and z of each meridian, already turned. Then the radius and height of each parallel.
@group(0) @binding(3) var<storage> circles: array<vec2f>;

struct Bounds {
  // Longitude, and the angle from the top.
  low: vec2f,
  high: vec2f,
}

// Both angles are extreme at a corner, or where the texel is nearest to an axis of its face.
// Points are compared by stand-ins that rise with the angles, so only the extremes need an arctangent.
fn bounds_of(texel: Texel) -> Bounds {
  let places = mat3x2f(texel.low, clamp(vec2(0f), texel.low, texel.high), texel.high);
  let centre = surface_point(texel, (texel.low + texel.high) / 2).xz * params.turn;
  var low = vec2(1f);
  var high = vec2(-1f);
  for (var at = 0u; at < 9u; at++) {
    let point = surface_point(texel, vec2(places[at % 3u].x, places[at / 3u].y));
    let flat = point.xz * params.turn;
    let aside = flat.x * centre.y - flat.y * centre.x;
    let sizes = vec2(abs(aside) + abs(dot(flat, centre)), abs(point.y) + length(flat));
    let stand_ins = vec2(aside, -point.y) / max(sizes, vec2(1e-18));
    low = min(low, stand_ins);
    high = max(high, stand_ins);
  }
  let longitude = angle_of(centre.x, centre.y);
  var bounds = Bounds(
    vec2(longitude + angle_of(low.x, 1 - abs(low.x)), angle_of(1 - abs(low.y), -low.y)),
    vec2(longitude + angle_of(high.x, 1 - abs(high.x)), angle_of(1 - abs(high.y), -high.y)),
  );
  if texel.axes[2].y != 0 && all(texel.low < vec2(0f)) && all(texel.high > vec2(0f)) {
    bounds.low.x = -PI;
    bounds.high.x = PI;
  }
  return bounds;
}

fn gather(texel: Texel) -> Mean {
  let size = params.source_size;
  let scale = vec2f(size) / vec2(2 * PI, PI);
  // The great circle between two corners bulges from their parallel.
  let slack = SLACK + vec2(0, 0.25 / (scale.x * scale.x));
  let bounds = bounds_of(texel);
  let start = vec2(3 * PI, 0);
  let first = vec2u(max((bounds.low + start - slack) * scale, vec2(0f)));
  let last = min(vec2u((bounds.high + start + slack) * scale), vec2(first.x + size.x, size.y) - 1u);
  let counts = last + 1u - first;

  var mean = NO_LIGHT;
  for (var cell = 0u; cell < counts.x * counts.y; cell++) {
    let x = (first.x + cell % counts.x) % size.x;
    let y = first.y + cell / counts.x;
    let meridians = vec4(circles[x], circles[x + 1u]);
    let parallels = vec4(circles[size.x + 1u + y], circles[size.x + 2u + y]);
    let corners = mat3x4f(meridians.xzzx * parallels.xxzz, parallels.yyww, meridians.ywwy * parallels.xxzz);
    let at = 3u * (params.row_places[y] * size.x + x);
    mean = with_cell(mean, texel, corners, vec3(source[at], source[at + 1u], source[at + 2u]));
  }
  return mean;
}
