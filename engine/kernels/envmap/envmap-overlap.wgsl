// The part of a quadrilateral inside a box, by Green's theorem on its outline clamped to the box.
// Vectors hold one number for each of its four corners or edges.

struct Overlap {
  area: f32,
  centroid: vec2f,
}

fn largest(v: vec4f) -> f32 {
  return max(max(v.x, v.y), max(v.z, v.w));
}

// How far along each edge it enters and leaves the range from 0 to `size`.
fn crossings(start: vec4f, run: vec4f, size: f32) -> mat2x4f {
  let slope = select(run, vec4(1e-20), abs(run) < vec4(1e-20));
  let a = -start / slope;
  let b = (size - start) / slope;
  return mat2x4f(saturate(min(a, b)), saturate(max(a, b)));
}

// ∫ x dy, ∫ x²/2 dy and ∫ xy dy along four segments: their share of the area and of its two moments.
fn along(x0: vec4f, y0: vec4f, x1: vec4f, y1: vec4f) -> vec3f {
  let rise = y1 - y0;
  let sum = x0 + x1;
  let moments = vec2(dot(rise, sum * sum - x0 * x1), dot(rise, sum * (y0 + y1) + x0 * y0 + x1 * y1));
  return vec3(dot(rise, sum) / 2, moments / 6);
}

fn overlap(xs: vec4f, ys: vec4f, low: vec2f, high: vec2f) -> Overlap {
  // Working inside both bounding boxes makes rounding errors scale with the smaller one.
  let origin = max(low, -vec2(largest(-xs), largest(-ys)));
  let size = min(high, vec2(largest(xs), largest(ys))) - origin;
  if any(size <= vec2(0f)) {
    return Overlap(0, origin);
  }
  let x = xs - origin.x;
  let y = ys - origin.y;
  let dx = x.yzwx - x;
  let dy = y.yzwx - y;
  let rows = crossings(y, dy, size.y);
  let columns = crossings(x, dx, size.x);
  let enter = min(max(columns[0], rows[0]), rows[1]);
  let leave = min(max(columns[1], rows[0]), rows[1]);

  let zero = vec4(0f);
  let x0 = clamp(x + rows[0] * dx, zero, size.xxxx);
  let x1 = clamp(x + enter * dx, zero, size.xxxx);
  let x2 = clamp(x + leave * dx, zero, size.xxxx);
  let x3 = clamp(x + rows[1] * dx, zero, size.xxxx);
  let y0 = clamp(y, zero, size.yyyy);
  let y1 = clamp(y + enter * dy, zero, size.yyyy);
  let y2 = clamp(y + leave * dy, zero, size.yyyy);
  let sums = along(x0, y0, x1, y1) + along(x1, y1, x2, y2) + along(x2, y2, x3, y0.yzwx);
  // An outline that misses the box still leaves its rounding errors, which a sun would light.
  if abs(sums.x) < max(5e-7 * size.x * size.y, 1e-30) {
    return Overlap(0, origin);
  }
  return Overlap(abs(sums.x), origin + clamp(sums.yz / sums.x, vec2(0f), size));
}
