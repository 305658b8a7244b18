// A transcoder to BC1 may take a block's own endpoints and indices, or only its indices, or start from its texels.
// Each hint allows one of those short cuts, where that loses next to nothing.

// In a smooth block, a transcoder that starts from the texels does about this much better than `bc1_hints` reckons.
const BC1_HINT_MARGIN: u32 = 800;

// What the nearest codes of 5, 6 and 5 bits stand for.
fn nearest_565(values: vec3i) -> vec3i {
  let codes = (clamp(values, vec3(0), vec3(255)) * vec3(31, 63, 31) + 127) / 255;
  return (codes * vec3(132, 65, 132)) >> vec3(4u);
}

// Nine times the squared error, for a plane of indices from 0 to 3.
fn bc1_error(moments: Moments, indices: vec4u, values: Endpoints) -> i32 {
  let sums = index_sums(0xffffu, 3, indices);
  let first = 3 * nearest_565(values.first.rgb);
  let step = nearest_565(values.second.rgb) - first / 3;
  let errors = 9 * moments.products.own.rgb
    + first * (16 * first + 2 * sums.sum * step - 6 * moments.sums.rgb)
    + step * (sums.squares * step - 6 * weighted_sums(indices).rgb);
  return errors.r + errors.g + errors.b;
}

fn fitted_bc1_error(moments: Moments, indices: vec4u) -> i32 {
  let sums = index_sums(0xffffu, 3, indices);
  return bc1_error(moments, indices, least_squares(sums, moments.sums, weighted_sums(indices)));
}

// The hint for the endpoints, below that for the indices. It is given the first subset's values and the first plane.
fn bc1_hints(values: Endpoints, indices: vec4u, last_index: i32) -> u32 {
  var own: vec4u;
  for (var row = 0u; row < 4u; row++) {
    own[row] = pack4xU8((unpack4xU8(indices[row]) * (3072u / u32(last_index)) + 512u) >> vec4(10u));
  }
  let moments = moments_of(0xffffu);
  let axis = principal_axis(of_channels(covariance(moments), lanes_of(7u)));
  let afresh = fitted_bc1_error(moments, start_indices(project(0xffffu, axis), 0xffffu, 3, params.search.rough, 0u));
  let allowed = afresh + afresh / 16 - i32(BC1_HINT_MARGIN);
  return u32(bc1_error(moments, own, values) <= allowed) + 2u * u32(fitted_bc1_error(moments, own) <= allowed);
}
