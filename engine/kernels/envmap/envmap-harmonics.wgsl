// One row of a cube against one real spherical harmonic.

fn harmonic(which: u32, d: vec3f) -> f32 {
  let values = array(
    0.28209479177,
    0.48860251190 * d.y,
    0.48860251190 * d.z,
    0.48860251190 * d.x,
    1.09254843059 * d.x * d.y,
    1.09254843059 * d.y * d.z,
    0.31539156525 * (3 * d.z * d.z - 1),
    1.09254843059 * d.x * d.z,
    0.54627421530 * (d.x * d.x - d.y * d.y),
  );
  return values[which];
}

fn make(number: u32, index: u32) {
  let side = params.source_width;
  let row = number / params.width;
  var sum = vec4(0f);
  for (var x = 0u; x < side; x++) {
    let texel = vec2(x, row % side);
    let weight = harmonic(number % params.width, texel_direction(row / side, texel, side));
    sum += source[row * side + x] * (weight * texel_angle(texel, side));
  }
  store(index, sum);
}
