// Directions, angles and means on a sphere. WGSL's own trigonometry is too loose for them, and is not used.

const WORKGROUP = 128u;
const PI = 3.141592653589793;

// Columns are a face's right, down and outward axes.
fn face_axes(face: u32) -> mat3x3f {
  let sign = 1 - 2 * f32(face & 1u);
  if face < 2u {
    return mat3x3f(0, 0, -sign, 0, -1, 0, sign, 0, 0);
  }
  if face < 4u {
    return mat3x3f(1, 0, 0, 0, 0, sign, 0, sign, 0);
  }
  return mat3x3f(sign, 0, 0, 0, -1, 0, 0, 0, sign);
}

// From texels to the range −1 to 1. The numerator is exact, so the error is relative.
fn across(position: vec2f, side: u32) -> vec2f {
  return (2 * position - f32(side)) / f32(side);
}

fn texel_direction(face: u32, texel: vec2u, side: u32) -> vec3f {
  return normalize(face_axes(face) * vec3(across(vec2f(texel) + 0.5, side), 1));
}

// atan2. Three halvings bring the tangent below 0.2, where the series is off by 1e-8 of itself.
fn angle_of(y: f32, x: f32) -> f32 {
  var t = y / max(sqrt(x * x + y * y) + abs(x), 1e-18);
  t /= 1 + sqrt(1 + t * t);
  t /= 1 + sqrt(1 + t * t);
  let s = t * t;
  let angle = 8 * t * (1 - s * (1.0 / 3 - s * (1.0 / 5 - s * (1.0 / 7 - s / 9))));
  return select(angle, select(PI, -PI, y < 0) - angle, x < 0);
}

// Of a rectangle on a face, as two triangles. Their triple product is its area, so nothing cancels.
fn solid_angle(low: vec2f, size: vec2f) -> f32 {
  let a = vec3(low, 1);
  let b = vec3(low.x + size.x, low.y, 1);
  let c = vec3(low + size, 1);
  let d = vec3(low.x, low.y + size.y, 1);
  let diagonal = length(a) * length(c) + dot(a, c);
  let between = a * length(c) + c * length(a);
  let area = size.x * size.y;
  let first = angle_of(area, diagonal * length(b) + dot(between, b));
  return 2 * (first + angle_of(area, diagonal * length(d) + dot(between, d)));
}

fn texel_angle(texel: vec2u, side: u32) -> f32 {
  return solid_angle(across(vec2f(texel), side), vec2(2 / f32(side)));
}

struct Mean {
  sum: vec4f,
  low: vec3f,
  high: vec3f,
}

const NO_LIGHT = Mean(vec4(0f), vec3(1e38f), vec3(0f));

fn with_light(mean: Mean, color: vec3f, weight: f32) -> Mean {
  return Mean(mean.sum + weight * vec4(color, 1), min(mean.low, color), max(mean.high, color));
}

// Holding the mean to its terms' range keeps a constant sky constant.
fn mean_color(mean: Mean) -> vec4f {
  return vec4(min(max(mean.sum.rgb / mean.sum.a, mean.low), mean.high), 1);
}
