// Each tile's sums weighted by solid angle and alpha, and its luminance.

const DARKEST = 0x1p-14f;
// Past any shrunk luminance.
const FAR = 0x1p120f;

struct Partial {
  sum: vec4f,
  weight: vec4f,
  // The least and the greatest luminance.
  extremes: vec2f,
  // Σ Ω·Y, Σ Ω·log₂ Y and Σ Ω.
  light: vec3f,
}

// A texel's solid angle over its area on the face, as two triangles (Van Oosterom and Strackee, 1983), which
// unlike a difference of corner angles does not cancel. WGSL's own atan is only good to 4096 units.
fn cube_area(xy: vec2u) -> f32 {
  let size = f32(source_size().x);
  let low = (2f * vec2f(xy) - size) / size;
  let high = (2f * vec2f(xy + 1u) - size) / size;
  let a = vec3(low, 1f);
  let b = vec3(high.x, low.y, 1f);
  let c = vec3(high, 1f);
  let d = vec3(low.x, high.y, 1f);
  let third = vec2(length(b), length(d));
  let below = (length(a) * length(c) + dot(a, c)) * third
    + vec2(dot(a, b), dot(a, d)) * length(c)
    + vec2(dot(c, b), dot(c, d)) * length(a);
  let tangent = 4f / (size * size * below);
  // atan(t) ÷ t. t is at most tan 30°, and under 0.02 once a face is 8 texels wide.
  var series = vec2(0f);
  for (var odd = select(5f, 29f, size < 8f); odd > 0f; odd -= 2f) {
    series = 1f / odd - tangent * tangent * series;
  }
  return 2f * dot(series / below, vec2(1f));
}

fn area_of(xy: vec2u) -> f32 {
  if params.projection == CUBE {
    return cube_area(xy + vec2(0u, params.first_row));
  }
  if params.projection == EQUIRECT {
    return rows.weights[xy.y];
  }
  return 1f;
}

fn nothing() -> Partial {
  return Partial(vec4(0f), vec4(0f), vec2(FAR, -FAR), vec3(0f));
}

fn measure(texel: vec4u, xy: vec2u) -> Partial {
  let bits = value_bits(keys_of(texel));
  let finite = is_finite(bits);
  let shrunk = bitcast<vec4f>(select(vec4(0u), bits, finite)) * SHRINK;
  let area = area_of(xy);
  let weight = area * vec4(vec3(select(coverage_of(bits.a), 1f, params.alpha == INDEPENDENT)), 1f);

  var found = nothing();
  found.sum = shrunk * select(weight, vec4(area), params.alpha == PREMULTIPLIED);
  found.weight = select(vec4(0f), weight, finite);
  if all(finite.rgb) {
    let luminance = dot(shrunk.rgb, params.coefficients.rgb);
    // Half of the luminance cannot overflow, and keeps the logarithm near 0, where it is most precise.
    let stops = log2(max(luminance, DARKEST * SHRINK) * (0.5f / SHRINK)) + 1f;
    found.extremes = vec2(luminance);
    found.light = area * vec3(luminance, stops, 1f);
  }
  return found;
}

fn combine(a: Partial, b: Partial) -> Partial {
  let extremes = vec2(min(a.extremes.x, b.extremes.x), max(a.extremes.y, b.extremes.y));
  return Partial(a.sum + b.sum, a.weight + b.weight, extremes, a.light + b.light);
}

@compute @workgroup_size(LANES)
fn main(
  @builtin(workgroup_id) tile: vec3u,
  @builtin(num_workgroups) tiles: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let total = reduce_tile(tile.xy, lane);
  if lane == 0u {
    let record = tile.y * tiles.x + tile.x;
    let extremes = select(vec2(0f), total.extremes, total.light.z > 0f);
    store_channels(record, 0u, bitcast<vec4u>(total.sum));
    store_channels(record, 1u, bitcast<vec4u>(total.weight));
    store(record, 2u, bitcast<vec4u>(vec4(extremes, total.light.xy)));
    store(record, 3u, bitcast<vec4u>(vec4(total.light.z, 0f, 0f, 0f)));
  }
}
